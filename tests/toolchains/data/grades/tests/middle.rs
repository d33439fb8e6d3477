#[test]
fn middle() {
    for score in 50..60 {
        assert_eq!(grades::grade(score), 'B');
    }
}
