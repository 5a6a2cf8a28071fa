//! Breaks a statement that is too long for one line.

const WIDTH: usize = 100;
const BREAKS: [&[u8]; 9] = [
    b" || ", b" && ", b", ", b" ? ", b" : ", b" + ", b" - ", b" | ", b" * ",
];

/// Wraps the text from `start` on, which is one line. It prefers the places inside fewest brackets.
pub fn wrap(out: &mut Vec<u8>, start: usize, indent: usize) {
    if out.len() - start <= WIDTH + WIDTH / 10 {
        return;
    }
    let text = out.split_off(start);
    let (mut rest, mut room) = (&text[..], WIDTH.max(indent + WIDTH / 2));
    while rest.len() > room {
        let mut depth = 0i32;
        let mut best = None;
        for at in 0..room {
            depth += i32::from(b"([".contains(&rest[at])) - i32::from(b")]".contains(&rest[at]));
            if let Some(rank) = BREAKS
                .iter()
                .position(|mark| at > room / 3 && rest[at..].starts_with(mark))
                && best.is_none_or(|(score, _)| (depth, rank) <= score)
            {
                best = Some(((depth, rank), at));
            }
        }
        let Some((_, at)) = best else { break };
        // A comma ends its line, and an operator starts the next.
        let end = at + usize::from(rest[at] == b',');
        out.extend_from_slice(&rest[..end]);
        out.push(b'\n');
        out.resize(out.len() + indent, b' ');
        (rest, room) = (
            &rest[end + 1..],
            WIDTH.saturating_sub(indent).max(WIDTH / 2),
        );
    }
    out.extend_from_slice(rest);
}
