pub fn grade(score: u32) -> char {
    if score >= 90 {
        'A'
    } else if score >= 50 {
        'B'
    } else {
        'F'
    }
}

pub fn never_called() -> u32 {
    7
}

#[test]
fn best() {
    assert_eq!(grade(95), 'A');
}
