#[link(name = "collatz")]
extern "C" {
    fn collatz_step(n: u32) -> u32;
}

fn main() {
    let mut n = 6;
    while n != 1 {
        n = unsafe { collatz_step(n) };
    }
}
