// Rust's mangled names, generics and closures.
#[inline(never)]
fn steps(mut n: u64) -> u32 {
    let mut taken = 0;
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        taken += 1;
    }
    taken
}

fn main() {
    let longest = (1..30).map(|n| steps(n)).max();
    std::process::exit(i32::from(longest != Some(111)));
}
