//! Numbers, angles and units of length, as people write them.

pub(super) const FOOT_M: f64 = 0.3048;
pub(super) const US_FOOT_M: f64 = 1200.0 / 3937.0;

/// A number with a decimal point or a decimal comma. It may be NaN or infinite.
pub(super) fn decimal(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").replace('−', "-").parse()).ok()
}

/// The metres in a unit of length.
pub(super) fn unit_m(name: &str) -> Option<f64> {
    Some(match name.to_lowercase().as_str() {
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "km" => 1000.0,
        "dm" => 0.1,
        "cm" => 0.01,
        "mm" => 0.001,
        "ft" | "foot" | "feet" => FOOT_M,
        "usft" | "ftus" | "us-ft" | "us survey foot" => US_FOOT_M,
        "yd" => 3.0 * FOOT_M,
        _ => return None,
    })
}

/// A table's cell as a finite number, which may be an angle, have its thousands marked or end in
/// `m`. The one mark in `1,234` or `1.234` is the decimal mark, unless it is `thousands`.
pub(super) fn coordinate(cell: &str, thousands: Option<char>) -> Option<f64> {
    let digits = cell.strip_suffix('m').unwrap_or(cell).trim_end();
    let ungrouped = |mark| decimal(&ungrouped(digits, mark)?);
    let marks = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'];
    let value = thousands.and_then(ungrouped).or_else(|| decimal(digits));
    let value = value.or_else(|| marks.into_iter().find_map(ungrouped)).or_else(|| angle(cell));
    value.filter(|it| it.is_finite())
}

/// `word` without `mark`, if that stands between groups of three digits.
fn ungrouped(word: &str, mark: char) -> Option<String> {
    let is_decimal_mark = |it| it != mark && matches!(it, '.' | ',');
    let (whole, fraction) = word.split_at(word.find(is_decimal_mark).unwrap_or(word.len()));
    let (first, rest) = whole.trim_start_matches(['-', '−', '+']).split_once(mark)?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|it| it.len() == 3);
    is_grouped.then(|| whole.replace(mark, "") + fraction)
}

/// The letter before or after an angle, and the rest.
pub(super) fn hemisphere(word: &str) -> Option<(char, &str)> {
    let split = |it| Some((it, word.strip_prefix(it).or_else(|| word.strip_suffix(it))?));
    ['N', 'S', 'E', 'W'].into_iter().find_map(split)
}

/// Degrees from `47°18'03.9"N`, `N 47 18.065`, `47:18:03.9N` or `8.5°`.
pub(super) fn angle(word: &str) -> Option<f64> {
    // A file that is not UTF-8 has U+FFFD for its degree signs.
    const DEGREE: [char; 3] = ['°', 'º', '\u{fffd}'];
    let (letter, rest) =
        hemisphere(word).or_else(|| word.contains(DEGREE).then_some(('N', word)))?;
    let (rest, is_negative) = (rest.trim(), matches!(letter, 'S' | 'W'));
    let (rest, is_negative) =
        rest.strip_prefix(['-', '−']).map_or((rest, is_negative), |it| (it, true));
    let parts = rest.split(|it| DEGREE.contains(&it) || " :'\"′″’”".contains(it));
    let parts: Vec<f64> = parts.filter(|it| !it.is_empty()).map(decimal).collect::<Option<_>>()?;
    let is_angle = (1..=3).contains(&parts.len())
        && (0.0..=360.0).contains(&parts[0])
        && parts[1..].iter().all(|it| (0.0..=60.0).contains(it));
    let degrees: f64 = parts.iter().zip([1.0, 60.0, 3600.0]).map(|(part, per)| part / per).sum();
    is_angle.then_some(if is_negative { -degrees } else { degrees })
}
