//! Dates as apps and people write them, read only as far as to tell whether one is still to come.

use super::words::{Class, Word};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// How far ahead of UTC a clock may be. A time with no zone is not taken for the future on that account.
const FURTHEST_EAST: i64 = 14 * HOUR;
/// A spreadsheet's number for 1 January 1970.
const SHEET_EPOCH: i64 = 25_569;
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A date in any order, a year, or a count of seconds or of a spreadsheet's days. A year far ahead stands for never.
pub(super) fn is_date(words: &[Word]) -> bool {
    let numbers = || words.iter().filter_map(|word| word.text.parse::<u64>().ok());
    let is_never = numbers().any(|number| matches!(number, 2099 | 2100 | 2999 | 3000 | 9999));
    let is_told = words.iter().any(|word| word.is_any(&[Class::Not, Class::Limited, Class::Private]));
    let is_past = words.last().is_some_and(|word| matches!(&*word.text, "ago" | "yesterday"));
    !is_never && !is_told && (is_past || numbers().any(|number| number >= 1000) || numbers().count() >= 3)
}

/// The seconds since 1970 that a value stands for. Of `1/2/2030` the later reading counts, since doubt keeps a piece out.
pub(super) fn seconds(value: &str) -> Option<i64> {
    crate::beyond_answers();
    let value = value.to_ascii_lowercase();
    let (date, time) = without_time(&value);
    let runs = |is_part: fn(char) -> bool| date.split(move |c| !is_part(c)).filter(|run| !run.is_empty());
    let month = runs(char::is_alphabetic).find_map(|word| MONTHS.iter().position(|month| word.starts_with(month)));
    let numbers: Vec<i64> = runs(|c| c.is_ascii_digit()).map_while(|run| run.parse().ok()).take(3).collect();
    let days = match (month.map(|month| month as i64 + 1), &numbers[..]) {
        (Some(month), &[year @ 1000..10_000]) => days(year, month, 1),
        (Some(month), &[year @ 1000..10_000, day, ..] | &[day, year, ..]) => days(year, month, day),
        (_, &[year @ 1000..10_000]) => days(year, 1, 1),
        (_, &[year @ 1000..10_000, month] | &[month, year @ 1000..10_000]) => days(year, month, 1),
        (_, &[year @ 1000..10_000, month, day]) => days(year, month, day),
        (_, &[day @ 10_000..1_000_000, ..]) => Some(day - SHEET_EPOCH),
        (_, &[run @ 10_000_000..100_000_000, ..]) => days(run / 10_000, run / 100 % 100, run % 100),
        // Seconds, or thousandths or millionths of them.
        (_, &[count @ (100_000_000..), ..]) => {
            return std::iter::successors(Some(count), |count| Some(count / 1000)).find(|&it| it < 100_000_000_000);
        }
        (_, &[first, second, year]) => days(year, first, second).max(days(year, second, first)),
        _ => None,
    };
    Some(days? * DAY + time)
}

/// A value without its time of day, and the seconds from midnight in UTC to that time.
fn without_time(value: &str) -> (String, i64) {
    let Some((before, after)) = value.split_once(':') else { return (value.to_owned(), -FURTHEST_EAST) };
    let date = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let two_digits = |text: &str| text.get(..2).unwrap_or(text).parse::<i64>().unwrap_or(0);
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || ":.".contains(c));
    let zone = match rest.split_once(['+', '-']) {
        Some((name, zone)) if !name.contains(|c: char| c.is_ascii_digit()) => {
            let minutes = zone.get(2..).map_or(0, |minutes| two_digits(minutes.trim_start_matches(':')));
            (HOUR * two_digits(zone) + 60 * minutes) * if rest.contains('+') { 1 } else { -1 }
        }
        _ if matches!(rest.trim(), "z" | "utc" | "gmt") => 0,
        _ => FURTHEST_EAST,
    };
    // The year, or all the date, may follow the time.
    let later = if date.contains(|c: char| c.is_ascii_digit()) && rest.contains(['+', '-']) { "" } else { rest };
    (format!("{date} {later}"), HOUR * two_digits(&before[date.len()..]) + 60 * two_digits(after) - zone)
}

/// The days from 1 January 1970 to a date.
fn days(year: i64, month: i64, day: i64) -> Option<i64> {
    let year = match year {
        ..70 => year + 2000,
        70..100 => year + 1900,
        _ => year,
    };
    // A year that starts in March has its leap day last.
    let (year, since_march) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    ((1..=12).contains(&month) && (1..=31).contains(&day) && year < 10_000)
        .then(|| 365 * year + year / 4 - year / 100 + year / 400 + (153 * since_march + 2) / 5 + day - 719_469)
}
