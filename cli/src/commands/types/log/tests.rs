//! Small logs, and the sequences or the refusal that each gets.

use clap::Parser;

use super::*;

#[derive(Parser)]
struct Command {
    file: String,
    #[command(flatten)]
    format: Format,
}

/// The sequences as `player/label/action+action`, and the gaps.
fn read_with_gaps(text: &str, flags: &str) -> Result<(String, Gaps), String> {
    let Command { format, .. } =
        Command::parse_from(["test", "file"].into_iter().chain(flags.split_whitespace()));
    let mut all = Vec::new();
    let gaps = format.read_text(text, &mut |it| {
        all.push(format!(
            "{}/{}/{}",
            it.player,
            it.label.unwrap_or_default(),
            it.actions.join("+")
        ));
        Ok(())
    });
    Ok((all.join(" "), gaps.map_err(|error| format!("{error:#}"))?))
}

#[track_caller]
fn reads(text: &str, flags: &str, expected: &str) {
    assert_eq!(read_with_gaps(text, flags).map(|it| it.0).as_deref(), Ok(expected), "{text}");
}

#[track_caller]
fn refuses(text: &str, flags: &str, cause: &str) {
    let error = read_with_gaps(text, flags).expect_err(text);
    assert!(error.contains(cause), "{error}");
}

/// A log whose actions a, b and c have these times, in the order c, a, b.
fn log([a, b, c]: [&str; 3]) -> String {
    format!("user_id\tevent\ttimestamp\n1\tc\t{c}\n1\ta\t{a}\n1\tb\t{b}\n")
}

fn table(cell: &str) -> String {
    format!("player,actions\nAda,\"{}\"\n", cell.replace('"', "\"\""))
}

#[test]
fn events_are_ordered_by_times_in_every_usual_spelling() {
    for times in [
        ["2026-03-01T12:00:00+05:30", "2026-03-01T07:00:00Z", "2026-03-01T02:00:00.5-0500"],
        ["2026-10-25 02:59:59.9+02", "2026-10-25 02:00:00+01", "2026-10-25 02:00:00.000001+01"],
        ["2026-03-01 09:00:00 UTC", "2026-03-01 10:00:00 +0000 UTC", "20260301T110000Z"],
        ["2026-03-01", "2026-03-01 9:05", "2026/3/1 10:00:00,250"],
        ["3/1/2026 12:30 AM", "3/1/26 9:00:00 AM", "3/13/2026, 1:00:00\u{202f}PM"],
        ["28/02/2026 10:00", "01/03/2026 09:00", "02/03/2026"],
        ["02.01.2026 10:00", "01.02.2026", "1.3.26 08:00:00"],
        ["28-Feb-26", "1 March 2026 10:00", "Apr 1, 2026 9:00 AM"],
        [
            "Sat, 28 Feb 2026 10:00:00 GMT",
            "Sun Mar 01 2026 10:00:00 GMT+0100 (CET)",
            "01/Mar/2026:09:30:00 +0000",
        ],
        ["1772359200", "1772359200500", "1772359201.25"],
        ["1772359200000000001", "1772359200000000002", "1772359200000000003"],
        ["-1", "9.125", "10"],
        ["46082,5", "46082,75", "46083"],
        ["999", "1,000", "1,000,000"],
        ["9:59:59", "10:00:00", "1:00 PM"],
    ] {
        reads(&log(times), "", "1//a+b+c");
    }
    reads(&log(["5", "5", "5"]), "", "1//c+a+b");
    reads(&log(["1", "2", "3"]), "--time-column none", "1//c+a+b");
}

#[test]
fn times_with_two_readings_need_a_flag_only_if_the_order_differs() {
    reads(&log(["01/03/2026", "02/03/2026", "03/03/2026"]), "", "1//a+b+c");
    let dates = log(["02/01/2026", "01/02/2026", "03/03/2026"]);
    refuses(&dates, "", "line 3: \"02/01/2026\" can be read in two ways");
    reads(&dates, "--dates day-first", "1//a+b+c");
    reads(&dates, "--dates month-first", "1//b+a+c");
    let numbers = log(["2", "1,500", "3,000"]);
    refuses(&numbers, "", "--decimal point");
    reads(&numbers, "--decimal point", "1//a+b+c");
    reads(&numbers, "--decimal comma", "1//b+a+c");
}

#[test]
fn times_that_give_no_order_are_refused_by_their_line() {
    for (times, cause) in [
        (["NA", "2", "3"], "line 3: \"timestamp\", taken as --time-column: \"NA\" is no time"),
        (["2026-02-30", "2026-03-01", "2026-03-02"], "\"2026-02-30\" is no time"),
        (["2026-03-01 10:00", "", "2026-03-01 10:00Z"], "with an offset from UTC on line 2"),
        (["13/01/2026", "", "01/13/2026"], "another order of day and month than line 2"),
        (["1", "2", "1.77236E+12"], "a spreadsheet has rounded"),
        (["23:59", "00:01", "00:02"], "midnight may lie between them"),
    ] {
        refuses(&log(times), "", cause);
    }
    refuses(&log(["13/01/2026"; 3]), "--dates month-first", "is not as --dates says");
}

#[test]
fn several_columns_of_time_must_agree() {
    let apart =
        "Time,Date,Player,Action\n08:00,2026-03-02,A,c\n23:00,2026-03-01,A,b\n9:00,2026-03-01,A,a";
    reads(apart, "", "A//a+b+c");
    let two = "player,action,client_time,serverTime\nA,b,2,5\nA,a,1,6";
    refuses(two, "", "put lines 3 and 2 in different orders; choose with --time-column");
    reads(two, "--time-column server_time", "A//b+a");
    reads(&two.replace('6', "5"), "", "A//a+b");
    let unnamed = "player,action,Zeit\nA,b,2026-03-02\nA,a,2026-03-01";
    refuses(unnamed, "", "--time-column \"Zeit\"");
    reads(unnamed, "--time-column zeit", "A//a+b");
}

#[test]
fn matches_whose_ticks_start_again_are_not_mixed() {
    reads("player,match_id,tick,action\nA,x,2,b\nA,y,1,c\nA,x,1,a\nA,y,2,d", "", "A//a+b+c+d");
    reads("player,match_id,tick,action\nA,y,4,d\nA,y,3,c\nA,x,2,b\nA,x,1,a", "", "A//a+b+c+d");
}

#[test]
fn a_players_rows_are_gathered_under_one_label() {
    let text = "User ID,Event Name,Player Type\np10,Walk  Around,NA\np9,hit,\np10,say,Talker\np10,say,talker";
    reads(text, "", "p9//hit p10/Talker/Walk Around+say+say");
    let cause = "line 6: \"p10\" has the label \"killer\" here, and \"Talker\" on line 4";
    refuses(&format!("{text}\np10,hit,killer"), "", cause);
    reads("player,action,label\nZoë,a,né\nZoe\u{308},b,ne\u{301}", "", "Zoë/né/a+b");
}

#[test]
fn columns_that_could_be_read_in_two_ways_need_a_flag() {
    let events = "player,event_type,event_name\nA,move,walk\nA,fight,hit";
    refuses(events, "", "choose one with --action-column");
    reads(events, "--action-column event_name", "A//walk+hit");
    let players = "player_id,player,action\n1,Ada,a\n2,Bo,b\n1,Ada,c";
    reads(players, "", "Ada//a+c Bo//b");
    refuses(
        &players.replace("Bo", "Ada"),
        "",
        "line 3: \"player\" and \"player_id\" make different",
    );
    reads(&players.replace("Bo", "Ada"), "--player-column player_id", "1//a+c 2//b");
    refuses("wer,was\nA,a", "", "--player-column and --action-column");
    reads(
        "wer,was,art\nA,a,x",
        "--player-column wer --action-column was --label-column art",
        "A/x/a",
    );
    reads("player,label (old),label,actions\nA,x,y,a b", "", "A/y/a+b");
    refuses(players, "--label-column kind", "has no column kind");
}

#[test]
fn rows_are_events_or_sequences_as_their_cells_show() {
    reads("player,label,date,actions\nA,x,2,a b a\nA,y,1,c", "", "A/x/a+b+a A/y/c");
    reads("player,time,actions\nA,2,Send Chat\nA,1,Walk", "", "A//Walk+Send Chat");
    reads("player,event\nA,\"Buy, then sell\"\nA,[Shop] Open", "", "A//Buy, then sell+[Shop] Open");
    reads("player,time,event\nA,1,Send Chat", "", "A//Send Chat");
    let odd_name = format!("player,time,actions\n{}A,2,Buy; sell", "A,1,walk\n".repeat(20));
    refuses(&odd_name, "", "line 22: \"Buy; sell\" may be one action or several");
    let unclear = "player,actions\nA,send chat\nA,walk";
    refuses(unclear, "", "line 2: \"send chat\" may be one action or several");
    reads(unclear, "--rows events", "A//send chat+walk");
    reads(unclear, "--rows sequences", "A//send+chat A//walk");
}

#[test]
fn lists_are_read_as_their_languages_write_them() {
    for list in [
        "['go on', \"it's\", 'é']",
        "('go on', 'it\\'s', '\\xe9',)",
        "['go on' \"it's\"\n 'é']",
        "array(['go on', \"it's\", 'é'], dtype='<U5')",
        "[np.str_('go on'), np.str_(\"it's\"), np.str_('é')]",
        "[\"go on\",null,\"it's\",\"\\u00e9\"]",
        "c(\"go on\", \"it's\", NA, \"é\")",
        "{\"go on\",it's,NULL,é}",
        "[go on, it's, é]",
        "go on; it's; é;",
        "go  on|it's|é",
    ] {
        reads(&table(list), "", "Ada//go on+it's+é");
    }
    for (cell, actions) in [
        ("[1 2 1]", "1+2+1"),
        ("[]", ""),
        ("{}", ""),
        ("character(0)", ""),
        ("['a,b', 'c]']", "a,b+c]"),
        ("[start] a [end]", "[start]+a+[end]"),
    ] {
        reads(&table(cell), "", &format!("Ada//{actions}"));
    }
}

#[test]
fn a_list_that_has_lost_actions_or_their_order_is_refused() {
    for (list, cause) in [
        ("['a' 'b' ... 'c']", "shortened"),
        ("[1, 2, ..., 3]", "shortened"),
        ("['a', 'b', 'c...", "never closed"),
        ("['a', 'b]", "never closed"),
        ("{'a', 'b'}", "keeps no order"),
        ("[['a'], ['b']]", "lists or objects within"),
        ("{\"name\": \"a\"}", "no list of names"),
    ] {
        refuses(&table(list), "", cause);
    }
}

#[test]
fn spaces_belong_to_names_in_a_file_with_separators() {
    reads(
        "player,actions\nA,Go On;Hit\nB,Go On\nC,Sit Down",
        "",
        "A//Go On+Hit B//Go On C//Sit Down",
    );
    reads("player,actions\nA,a;b\nB,a c", "", "A//a+b B//a+c");
    let mixed = table("a b a, c");
    refuses(&mixed, "", "--separator space");
    reads(&mixed, "--separator space", "Ada//a+b+a+c");
    reads(&mixed, "--separator ,", "Ada//a b a+c");
    reads(&table("Go On -> Hit"), "--separator ->", "Ada//Go On+Hit");
}

#[test]
fn missing_values_are_no_names_and_are_counted() {
    for word in ["NA", "n/a", "NaN", "null", "None", "#N/A", "\\N", "-", "<NA>", "NONE"] {
        reads(&format!("player,label,actions\nA,{word},a b\nB,x,{word}"), "", "A//a+b B/x/");
        let read = read_with_gaps(&format!("player,action\nNan,a\nNan,{word}\nNan,"), "");
        assert_eq!(read, Ok(("Nan//a".into(), Gaps { count: 2, first_line: Some(3) })));
    }
    reads("player,label,action\nA,None,none\nA,,?", "--missing ?", "A/None/none");
    refuses("player,action\nA,a\nA,b\nNULL,c", "", "line 4: it names no player");
    refuses("player,label,actions\nA,#REF!,a b", "", "line 2: #REF! is a spreadsheet's error");
}

#[test]
fn a_counter_orders_the_rows_of_one_time() {
    reads("player,time,tick,action\nA,10:01,9,c\nA,10:00,5,b\nA,10:00,2,a", "", "A//a+b+c");
    let matches = "player,time,match,seq,action\nA,5,x,2,b\nA,5,x,1,a\nA,5,y,2,d\nA,5,y,1,c";
    reads(matches, "", "A//a+b+c+d");
    // Neither of these counts the events.
    reads("player,time,ms,action\nA,1,9,a\nA,1,5,b\nA,2,1,c", "", "A//a+b+c");
    reads("player,time,order,action\nA,1,9,a\nA,1,5,b\nA,2,halt,c", "", "A//a+b+c");
}

#[test]
fn tied_rows_that_a_spare_column_could_order_need_a_flag() {
    let text = "player,date,hp,uhr,action\nA,2026-03-01,2,10:03,c\nA,2026-03-01,1,10:01,a\n\
                A,2026-03-01,0,10:02,b";
    refuses(text, "", "lines 2 and 3 do; give --time-column \"date,uhr\"");
    reads(text, "--time-column date,uhr", "A//a+b+c");
    reads(text, "--time-column date", "A//c+a+b");
    reads("player,time,row,level,action\nA,5,1,2,c\nA,5,2,1,a\nA,5,3,1,b", "", "A//c+a+b");
}

#[test]
fn a_time_that_a_spreadsheet_cut_is_refused_as_such() {
    refuses(&log(["58:00.0", "59:00.0", "05:00.0"]), "", "a spreadsheet has cut 05:00.0");
}

#[test]
fn a_whole_number_names_the_same_with_a_zero_fraction() {
    reads("player,action,label\n3,a,1\n3.0,b,1.0\n3.01,c,", "", "3/1/a+b 3.01//c");
    reads("player,actions\n3.0,a b a", "", "3//a+b+a");
}

#[test]
fn a_spreadsheets_words_are_known_in_other_languages() {
    let labelled = |word: &str| format!("player,label,actions\nA,{word},a b");
    for word in ["#NV", "#N/D", "#SAKNAS!", "#Н/Д"] {
        reads(&labelled(word), "", "A//a+b");
    }
    for word in ["#WERT!", "#¡VALOR!", "#¿NOMBRE?", "#DIV/0!", "#ЗНАЧ!"] {
        refuses(&labelled(word), "", "is a spreadsheet's error");
    }
    reads(&labelled("#1!"), "", "A/#1!/a+b");
}
