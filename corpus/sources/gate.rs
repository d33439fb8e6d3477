fn opens<T: PartialOrd>(code: T, least: T) -> bool {
    if code >= least { true } else { false }
}

#[allow(dead_code)]
fn unused(level: u8) -> u8 {
    if level > 3 { level } else { 0 }
}

fn main() {
    let opened = (0..4).filter(|&code| opens(code, 1)).count();
    assert!(opened == 3 && !opens('a', 'b'));
}
