//! The stated bound on everything that a user can make large.

pub const DICE: usize = 1_000;
pub const SIDES: u32 = 1_000_000;
pub const NESTING: usize = 32;
pub const EXPRESSION_CHARS: usize = 1_000;
pub const NAME_CHARS: usize = 100;
pub const TEXT_BYTES: usize = 64 * 1024;
pub const FILE_BYTES: u64 = 64 * 1024 * 1024;
/// Some hundreds of pasted stat blocks.
pub const STAT_BLOCK_BYTES: usize = 256 * 1024;
/// Any number that is typed: a pool, a spend, a modifier.
pub const NUMBER: i32 = 1_000_000;
/// A running total, such as a pool after many adjustments.
pub const TOTAL: i64 = 1_000_000_000;
/// Foes added, or nights planned, by one command.
pub const COPIES: u32 = 1_000;
/// Players on the roster, and entries on one sheet.
pub const ENTRIES: usize = 1_000;
/// Effects on one figure, and changes in one effect.
pub const EFFECTS: usize = 50;
pub const EFFECT_CHANGES: usize = 20;
/// One figure's actions in a round.
pub const ACTIONS: i32 = 20;
/// Tries of one `what-if`.
pub const RUNS: u32 = 100_000;
/// One event as it is stored, or one line of an export.
pub const EVENT_BYTES: usize = 100 * 1024 * 1024;
/// One command, as a line or as arguments.
pub const LINE_BYTES: usize = 1024 * 1024;
/// The text of one page, and the links in it.
pub const PAGE_BYTES: usize = 256 * 1024;
pub const PAGE_LINKS: usize = 2_000;
/// Lines from one person's first change to their last, where two have changed a page at once.
pub const MERGED_LINES: usize = 3_000;
/// Foes in the bestiary.
pub const BESTIARY: usize = 20_000;
/// Actions that one `what-if` from a player may decide again, over all its runs.
pub const PLAYERS_WHAT_IF: u64 = 50_000;
/// A game's file, its moves, and the steps of its formulas for one figure in one move.
pub const GAME_BYTES: usize = 64 * 1024;
pub const MOVES: usize = 100;
pub const STEPS: usize = 10_000;
/// In a game's file: a condition's highest value, the times that one move is resolved, and the
/// numbers that a move may offer.
pub const LEVELS: i32 = 20;
pub const TIMES: usize = 100;
pub const OFFERED: usize = 100;
/// Clocks that the GM keeps at once.
pub const CLOCKS: usize = 100;
/// One question of odds: the events that it may make, or work that takes as long, and its results.
pub const ODDS_WORK: usize = 3_000_000;
pub const ODDS_RESULTS: usize = 200_000;
/// Cells in one imported file, empty ones included, and lines in it.
pub const IMPORT_CELLS: usize = 4_000_000;
pub const IMPORT_LINES: usize = 200_000;
/// All that is in an xlsx, unpacked.
pub const WORKBOOK_BYTES: u64 = 128 * 1024 * 1024;
/// Character and foe sheets in TOML.
pub const SHEET_BYTES: usize = 4 * 1024 * 1024;
/// Marks of attendance in one import.
pub const IMPORT_MARKS: usize = 500_000;
/// Actions that `log` lists at the live table.
pub const LISTED_ACTIONS: u64 = 1_000;
/// One request to the live table, which has room for a page's text. An upload may be a whole file.
pub const REQUEST_BYTES: usize = 600 * 1024;
/// Requests under one link: at once, and then each second. The GM has ten times as many.
pub const REQUESTS: (f64, f64) = (300.0, 50.0);
/// Wrong links, from anyone: at once, and then each second.
pub const WRONG_LINKS: (f64, f64) = (30.0, 1.0);
/// Bytes that one link may upload in a day. The GM has ten times as many.
pub const DAILY_UPLOADS: f64 = 256.0 * 1024.0 * 1024.0;
/// A backup that is restored from a screen.
pub const BACKUP_BYTES: u64 = 2 * 1024 * 1024 * 1024;
/// Open streams under one link.
pub const STREAMS: usize = 16;
/// One file of a chat log, all of a LevelDB folder unpacked, and one message.
pub const CHAT_BYTES: usize = 256 * 1024 * 1024;
pub const CHAT_UNPACKED: usize = 1024 * 1024 * 1024;
pub const MESSAGE_BYTES: usize = 16 * 1024 * 1024;
/// Messages, public rolls and dice in one chat log.
pub const CHAT: (usize, usize, usize) = (500_000, 200_000, 2_000_000);
/// The HTML of one message.
pub const HTML_NODES: usize = 100_000;
pub const HTML_NESTING: usize = 200;
/// One picture's file, and its pixels. A phone's largest photo has 50 million.
pub const PICTURE_BYTES: usize = 32 * 1024 * 1024;
pub const PICTURE_PIXELS: u64 = 64_000_000;
/// Pictures in one campaign, and the bytes of those that one command brings in.
pub const PICTURES: usize = 10_000;
pub const NEW_PICTURE_BYTES: usize = 256 * 1024 * 1024;
/// A folder of notes: all that is in it, how deep its folders go, and the text of its notes.
pub const FOLDER_ENTRIES: usize = 50_000;
pub const FOLDER_DEPTH: usize = 20;
pub const NOTES_BYTES: usize = 32 * 1024 * 1024;

/// Up to this many events, the whole log is audited in less time than a reader would notice.
pub const SHORT_LOG: u64 = 10_000;
