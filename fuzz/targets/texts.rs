//! Records of Carcassonne, scenarios, models of types, and CSV files.

#![no_main]

#[path = "../../cli/src/csv_table.rs"]
#[allow(dead_code)]
mod csv_table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = str::from_utf8(bytes) else { return };
    bastide_carcassonne::record::read(text).for_each(drop);
    let _ = bastide_urban::Scenario::from_toml(text);
    if let Ok(model) = bastide_analytics::Model::from_json(text) {
        model.classify([model.alphabet().iter().map(String::as_str)]);
    }
    let _ = csv_table::read(text, ["player", "label", "actions"], &["label"], |_, _| Ok(()));
});
