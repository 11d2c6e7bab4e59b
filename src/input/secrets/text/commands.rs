//! Finds the passwords that common commands take as a plain argument, or read from a pipe.

use std::ops::Range;
use std::sync::LazyLock;

use super::Found;
use super::script::{self, end_of_run};
use crate::input::secrets::patterns::Words;

enum Place {
    /// Joined to the flag, as in `-pPASSWORD`.
    JoinedTo(&'static str),
    /// Joined to the flag, or the argument after it.
    After(&'static str),
    /// The argument with this number, counting from 1 and leaving out flags.
    Argument(usize),
}

/// Programs and subcommands, and where each takes its password.
const COMMANDS: &[(&[&str], Place)] = &[
    (
        &["mysql", "mysqladmin", "mysqldump", "mysqlimport", "mysqlcheck", "mariadb", "mariadb-dump", "7z"],
        Place::JoinedTo("-p"),
    ),
    (
        &["login", "sshpass", "useradd", "usermod", "mongo", "mongosh", "mongodump", "mongorestore", "cqlsh"],
        Place::After("-p"),
    ),
    (&["sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub"], Place::After("-P")),
    (&["redis-cli", "valkey-cli"], Place::After("-a")),
    (&["ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami"], Place::After("-w")),
    (&["openssl"], Place::After("-k")),
    (&["ConvertTo-SecureString"], Place::Argument(1)),
    (&["add_user", "change_password"], Place::Argument(2)),
    (&["htpasswd", "net"], Place::Argument(3)),
];

/// A command with one of these in it reads a password from its standard input.
const READERS: &[&str] = &["chpasswd", "passwd ", "-stdin", "--with-token", "sudo -S"];

static PROGRAMS: LazyLock<Words> = LazyLock::new(|| {
    let names = COMMANDS.iter().flat_map(|(names, _)| *names).copied();
    // `net` alone is in too many words.
    Words::new(names.map(|name| if name == "net" { "net user" } else { name }))
});

pub fn may_be_in(text: &str) -> bool {
    PROGRAMS.find(text, 0).is_some()
}

/// A password among the words of a command.
pub struct Password {
    pub word: usize,
    /// Where in that word it starts.
    pub offset: usize,
}

/// The words may be those of a line in a script, or the items of a list such as a container's `args`.
pub fn passwords_among(words: &[&str]) -> Vec<Password> {
    let mut passwords = Vec::new();
    // Most lists are no command. `net` takes a password only before `user`.
    if !words.iter().any(|word| *word == "user" || may_be_in(word)) {
        return passwords;
    }
    let mut place: Option<&Place> = None;
    let mut arguments = 0;
    let mut previous = "";
    for (index, written) in words.iter().enumerate() {
        let word = written.trim_matches(|c| "\"'`[](),;\\".contains(c));
        let lead = written.find(word).unwrap_or(0);
        arguments += usize::from(!word.starts_with('-') && !word.is_empty());
        let offset = match place {
            Some(Place::After(flag)) if previous == *flag && !word.starts_with('-') => Some(0),
            Some(Place::JoinedTo(flag) | Place::After(flag)) if word.len() > flag.len() => {
                word.starts_with(flag).then_some(lead + flag.len())
            }
            Some(Place::Argument(number)) if arguments == *number && !word.starts_with(['/', '-']) => Some(0),
            _ => None,
        };
        if let Some(offset) = offset.filter(|&offset| !word.is_empty() && !is_ports(&written[offset..])) {
            passwords.push(Password { word: index, offset });
            place = None;
        } else if let Some(next) = place_of(word, words.get(index + 1).copied()) {
            (place, arguments) = (Some(next), 0);
        }
        if matches!(word, "|" | "||" | "&&" | ">" | ">>") || written.ends_with(';') {
            place = None;
        }
        if !word.is_empty() {
            previous = word;
        }
    }
    passwords
}

fn place_of(word: &str, next: Option<&str>) -> Option<&'static Place> {
    if !word.ends_with("net") && !may_be_in(word) {
        return None;
    }
    let program = word.rsplit(['(', '`', '"']).next()?;
    let program = program.rsplit_once("bin/").map_or(program, |(_, name)| name);
    if program == "net" && next != Some("user") {
        return None;
    }
    COMMANDS.iter().find(|(names, _)| names.contains(&program)).map(|(_, place)| place)
}

/// As in `docker run --name mongo -p 27017:27017`.
fn is_ports(word: &str) -> bool {
    word.contains(':') && word.chars().all(|c| c.is_ascii_digit() || c == ':' || c == '.')
}

pub fn find_in_script(text: &str, found: &mut Found) {
    let mut at = 0;
    while let Some(program) = PROGRAMS.find(text, at) {
        let start = text[..program.start].trim_end_matches(|c: char| !c.is_whitespace()).len().max(at);
        let end = end_of_command(text, program.start);
        let spans = word_spans(text, start..end);
        let words: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();
        at = end;
        let mut masked_to = 0;
        for Password { word, offset } in passwords_among(&words) {
            // A quoted password may have blanks in it, and may even run past the line.
            if spans[word].start >= masked_to {
                let password = script::word(text, spans[word].start + offset);
                masked_to = password.end;
                found.add(text, password);
            }
        }
        at = at.max(masked_to);
    }
}

/// The end of the line, or of the last line that a backslash continues it to.
fn end_of_command(text: &str, mut at: usize) -> usize {
    loop {
        at = end_of_run(text, at, |c| c != '\n');
        if at == text.len() || !text[..at].trim_end_matches('\r').ends_with('\\') {
            return at;
        }
        at += 1;
    }
}

fn word_spans(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = span.start;
    for piece in text[span].split_inclusive(char::is_whitespace) {
        if !piece.trim_end().is_empty() {
            spans.push(start..start + piece.trim_end().len());
        }
        start += piece.len();
    }
    spans
}

/// Finds what `echo`, a here-string or a here-document gives to a command that reads a password.
pub fn find_piped(text: &str, found: &mut Found) {
    if !READERS.iter().any(|reader| text.contains(reader)) {
        return;
    }
    let mut start = 0;
    while start < text.len() {
        let mut end = end_of_command(text, start);
        let line = &text[start..end];
        if let Some(reader) = READERS.iter().filter_map(|reader| line.rfind(reader)).max() {
            if let Some(echoed) = echoed(&line[..reader]) {
                add_logins(text, start + echoed.start..start + echoed.end, found);
            } else if let Some(offset) = line.find("<<<") {
                add_logins(text, start + offset + "<<<".len()..end, found);
            } else if let Some((_, marker)) = line.split_once("<<") {
                let marker = marker.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
                let lines = text[end..].split_inclusive('\n').take_while(|it| Some(it.trim()) != marker);
                let body = end..end + lines.map(str::len).sum::<usize>();
                end = body.end;
                add_logins(text, body, found);
            }
        }
        start = end_of_run(text, end, |c| c == '\n');
    }
}

/// The arguments of the last `echo` or `printf` before a pipe.
fn echoed(before_reader: &str) -> Option<Range<usize>> {
    let programs = ["echo ", "echo -n ", "echo -e ", "printf "];
    let start = programs.iter().filter_map(|it| Some(before_reader.rfind(it)? + it.len())).max()?;
    Some(start..start + before_reader[start..].rfind('|')?)
}

/// Each line is a password, or `user:password`.
fn add_logins(text: &str, span: Range<usize>, found: &mut Found) {
    let mut start = span.start;
    for line in text[span].split_inclusive('\n') {
        let user = line.split_once(':').map(|(user, _)| user).filter(|user| {
            super::ordinary::is_attribute_name(&user.trim_matches([' ', '\t', '"', '\'']).replace('-', "_"))
        });
        found.add(text, start + user.map_or(0, |user| user.len() + 1)..start + line.len());
        start += line.len();
    }
}
