//! `types evaluate --unknown`: prints how often each group of players gets no type.

use anyhow::Result;
use bastide_analytics::{Corpus, Group, Rejection, Tally, evaluate_rejection};
use serde_json::{Value, json};

use crate::output;

fn object(rejection: &Rejection) -> Value {
    let (group, label, length) = match &rejection.group {
        Group::Trained(label) => ("trained", Some(label), None),
        Group::LeftOut(label) => ("left_out", Some(label), None),
        Group::Untrained(label) => ("untrained", Some(label), None),
        Group::Uniform(length) => ("uniform", None, Some(length)),
    };
    let tally = |it: Tally| json!({"tested": it.tested, "right": it.right, "unknown": it.unknown, "lost": it.lost});
    json!({
        "group": group, "label": label, "length": length,
        "rows": tally(rejection.rows), "histories": tally(rejection.histories),
    })
}

fn percent(count: usize, tested: usize) -> String {
    match tested {
        0 => "-".into(),
        _ => format!("{:.1}%", 100.0 * count as f64 / tested as f64),
    }
}

fn cells(rejection: &Rejection) -> [String; 7] {
    let (rows, histories) = (rejection.rows, rejection.histories);
    let name = match &rejection.group {
        Group::Trained(label) => label.clone(),
        Group::LeftOut(label) => format!("{label}, left out"),
        Group::Untrained(label) => format!("{label}, only in the test"),
        Group::Uniform(length) => format!("{length} random actions"),
    };
    // Only a label that the model has can be right, or lost.
    let is_trained = matches!(rejection.group, Group::Trained(_));
    let if_trained = |tally: Tally| if is_trained { tally.tested } else { 0 };
    [
        name,
        rows.tested.to_string(),
        percent(rows.right, if_trained(rows)),
        percent(rows.lost, if_trained(rows)),
        percent(rows.unknown, rows.tested),
        percent(histories.right, if_trained(histories)),
        percent(histories.unknown, histories.tested),
    ]
}

/// The counts are sums over the seeds from 1 to `seeds`.
pub fn report(corpus: &Corpus, test: Option<&Corpus>, seeds: u64, json: bool) -> Result<()> {
    let bar = output::progress(seeds, "seeds")?;
    let rejections =
        evaluate_rejection(corpus, test, (1..=seeds).inspect(|seed| bar.set_position(seed - 1)));
    bar.finish_and_clear();
    let rejections = rejections?;
    if json {
        return rejections.iter().map(object).try_for_each(output::line);
    }
    let headings =
        ["players", "rows", "right", "lost", "unknown", "histories right", "histories unknown"];
    output::line(output::table(headings, rejections.iter().map(cells)))
}
