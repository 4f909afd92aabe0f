//! Reading the utility bot's weights.

use bastide_bots::carcassonne::{Weights, WeightsError};

fn refusal(text: &str) -> String {
    Weights::from_toml(text).unwrap_err().to_string()
}

#[test]
fn a_file_sets_the_weights_that_it_names_and_leaves_the_rest_at_hard() {
    let mut expected = Weights::hard();
    (expected.risk, expected.block) = (2.0, -0.5);
    for text in ["risk = 2\nblock = -0.5", "\u{feff}# mine\r\n\r\nblock=-5e-1 \r\n\trisk = 2.0\r\n"]
    {
        assert_eq!(Weights::from_toml(text), Ok(expected));
    }
}

#[test]
fn a_misspelt_weight_is_refused_with_the_right_names() {
    assert!(
        refusal("Risk = 1").starts_with("unknown weight `Risk`; the weights are extend, start")
    );
}

#[test]
fn a_value_that_is_no_sensible_number_is_refused_by_name() {
    for value in ["\"1.5\"", "nan", "inf", "1001", "true", "[1]", "{ a = 1 }"] {
        let read = Weights::from_toml(&format!("risk = {value}"));
        assert_eq!(read, Err(WeightsError::Value("risk".into())), "{value}");
    }
}

#[test]
fn text_that_is_not_toml_is_refused_on_one_line_that_quotes_it() {
    for line in ["risk = 1,5", "risk: 1", "block = 2"] {
        let why = refusal(&format!("block = 1\r\n{line}\r\n"));
        assert!(why.contains(&format!("line 2, \"{line}\": ")) && !why.contains('\n'), "{why}");
    }
}

#[test]
fn text_that_is_empty_too_long_or_too_deep_is_refused() {
    assert_eq!(Weights::from_toml("# risk = 1\n"), Err(WeightsError::Empty));
    assert_eq!(Weights::from_toml(&"#".repeat(100_000)), Err(WeightsError::TooLong));
    for deep in
        ["[".repeat(20_000) + &"]".repeat(20_000), format!("{{{}a=1}}", "a.".repeat(20_000))]
    {
        assert!(refusal(&format!("risk = {deep}")).len() < 200);
    }
}
