//! Counting the statements in a text of SQLite's, whose driver would run them all.

/// How a quoted or commented stretch begins and ends, and whether it is a comment.
const ENCLOSURES: [(&str, &str, bool); 6] = [
    ("'", "'", false),
    ("\"", "\"", false),
    ("`", "`", false),
    ("[", "]", false),
    ("--", "\n", true),
    ("/*", "*/", true),
];

/// Empty statements do not count.
pub(crate) fn statements(mut sql: &str) -> usize {
    let (mut count, mut is_inside) = (0, false);
    while let Some(next) = sql.chars().next() {
        let mut is_word = next != ';' && !next.is_whitespace();
        sql = match ENCLOSURES.iter().find(|(open, ..)| sql.starts_with(open)) {
            Some((open, close, is_comment)) => {
                is_word = !is_comment;
                sql[open.len()..].split_once(close).map_or("", |(_, rest)| rest)
            }
            None => &sql[next.len_utf8()..],
        };
        count += usize::from(is_word && !is_inside);
        is_inside = next != ';' && (is_inside || is_word);
    }
    count
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_bare_semicolon_parts_statements() {
        for (sql, count) in [
            (" ; -- SELECT 1", 0),
            ("SELECT 'a;''b' AS \"c;\", 1 AS [d;], 2 AS `é;` /* ; 3 */ -- ; 4\n;; /* end */", 1),
            ("SELECT 1;SELECT 2", 2),
            ("SELECT '--'; -- it's\n SELECT 2;", 2),
        ] {
            assert_eq!(super::statements(sql), count, "{sql}");
        }
    }
}
