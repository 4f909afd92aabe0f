//! The check of the clock, against whatever other clocks the server deals with.

use bastide_server::{Config, remote_clock_ms};
use bastide_store::now_ms;
use tokio::process::Command;

use super::{Finding, fault, ok, warning};

const ADVICE: &str = "Turn on time synchronisation, as with `sudo timedatectl set-ntp true`";

fn compared(whose: &str, ahead_ms: i64) -> Finding {
    let (seconds, way) = (ahead_ms.abs() / 1000, if ahead_ms > 0 { "ahead of" } else { "behind" });
    let text = format!("it is {seconds} s {way} that of {whose}. {ADVICE}, on whichever is wrong");
    match seconds {
        ..5 => ok(format!("it agrees with that of {whose}")),
        5..120 => warning(text),
        _ => fault(text),
    }
}

async fn is_synchronised() -> Option<bool> {
    let asked = Command::new("timedatectl")
        .args(["show", "--value", "--property=NTPSynchronized"])
        .output()
        .await;
    asked.ok().filter(|it| it.status.success()).map(|it| it.stdout.starts_with(b"yes"))
}

pub(super) async fn check(config: &Config, ahead_of_postgres_ms: Option<i64>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(ahead_of_postgres_ms.map(|it| compared("Postgres", it)));
    let authority = config.domains.first().map(|_| &config.acme.directory);
    for url in authority.into_iter().chain(config.oidc.as_ref().map(|it| &it.issuer)) {
        findings.push(match remote_clock_ms(url).await {
            Ok(theirs) => compared(url, now_ms().cast_signed() - theirs.cast_signed()),
            Err(why) => warning(format!("cannot ask {url} for the time: {why}")),
        });
    }
    match is_synchronised().await {
        Some(true) => findings.push(ok("it is synchronised")),
        Some(false) => findings.push(warning(format!("it is not synchronised. {ADVICE}"))),
        None if findings.is_empty() => {
            let now = chrono::Utc::now().format("%F %R UTC");
            findings.push(warning(format!(
                "it says {now}, and there is nothing to compare that with. Check it yourself"
            )));
        }
        None => {}
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::{super::Verdict, *};

    #[test]
    fn a_clock_that_is_off_is_told_which_way() {
        assert!(compared("Postgres", -900).0 == Verdict::Ok);
        let (verdict, text) = compared("Postgres", -172_800_000);
        assert!(
            verdict == Verdict::Fault && text.contains("172800 s behind that of Postgres"),
            "{text}"
        );
    }
}
