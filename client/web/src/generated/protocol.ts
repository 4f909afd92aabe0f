// Generated from the Rust types by tests/web_types.rs. Do not edit.

/**
 * What only its owner is told of an account.
 */
export type AccountInfo = {
/**
 * Whether it has a password.
 */
has_password: boolean,
/**
 * Whether it can sign in at the OpenID provider.
 */
has_provider: boolean,
/**
 * Why and until when it is muted, if it is.
 */
mute: Sanction | null, };

/**
 * An entry in the log of admins' actions.
 */
export type AdminAction = {
/**
 * Its id.
 */
id: number,
/**
 * Who did it, or `None` for the host's command line.
 */
admin: Player | null,
/**
 * What they did.
 */
action: AdminActionKind,
/**
 * To whom.
 */
player: Player | null,
/**
 * To what: the id of a match, a report or a link, a scenery's hash, or a game.
 */
subject: string | null,
/**
 * The reason, the length of time or the text.
 */
detail: string,
/**
 * When.
 */
at_ms: number, };

/**
 * What an admin can do.
 */
export type AdminActionKind = "mute" | "unmute" | "ban" | "unban" | "erase" | "grant" | "revoke" | "add_member" | "reset_password" | "reset_link" | "invite" | "withdraw_invitation" | "open_match" | "abort_match" | "offer_scenery" | "withdraw_scenery" | "delete_scenery" | "hide_sceneries" | "close_report" | "post_notice" | "clear_notice" | "add_analyst" | "order_tournament";

/**
 * Posts a notice to everyone, in place of any earlier one.
 */
export type Announce = {
/**
 * One line.
 */
text: string,
/**
 * How long it stays. Without it, it stays until an admin takes it down.
 */
minutes: number | null, };

/**
 * What the host tells everyone.
 */
export type Announcement = {
/**
 * One line.
 */
text: string,
/**
 * When it was posted, which tells it from an earlier one.
 */
at_ms: number,
/**
 * When it is taken down by itself, if it is.
 */
until_ms: number | null, };

/**
 * A rectangle, with its western and southern edges. The outer regions reach far beyond any map.
 */
export type Area = {
/**
 * Its south-west corner.
 */
min: [number, number],
/**
 * Its north-east corner.
 */
max: [number, number], };

/**
 * A player's best time, such as a lap's, on one scenery.
 */
export type BestTime = {
/**
 * Who.
 */
player: Player,
/**
 * The time.
 */
time_ms: number,
/**
 * The match in which it was set, unless that is private.
 */
match_id: MatchId | null,
/**
 * When, in milliseconds since 1970.
 */
at_ms: number, };

/**
 * The best times on one scenery. `GET /api/best-times/GAME` gives these, the most used first.
 */
export type Board = {
/**
 * Its hash.
 */
scenery: Digest,
/**
 * The options of the first match on it, which name it.
 */
options: Options,
/**
 * Whether a player uploaded it, and so chose its name.
 */
uploaded: boolean,
/**
 * The best players' best, the shortest first.
 */
times: Array<BestTime>, };

/**
 * What an [`Entry`] says.
 */
export type Body<E> = { "started": {
/**
 * The number of seats at the start.
 */
seats: number,
/**
 * The SHA-256 of the secret seed, which binds the server to its chance.
 */
seed_hash: Digest, } } | { "moved": {
/**
 * Whose.
 */
seat: Seat,
/**
 * Whether the server made the move, because time ran out or the seat has retired.
 */
timeout: boolean,
/**
 * What it did.
 */
event: E, } } | { "happened": E } | { "joined": Seat } | { "retired": {
/**
 * Which.
 */
seat: Seat,
/**
 * Why.
 */
why: Retirement, } } | { "ended": {
/**
 * The result, by seat.
 */
standings: Array<Standing>,
/**
 * The seed whose hash was announced at the start.
 */
seed: Digest, } };

/**
 * The program behind a bot's connection. Each seat that it takes records this.
 */
export type BotModel = {
/**
 * A name, never a command or a path.
 */
name: string,
/**
 * Whatever tells its versions apart.
 */
version: string, };

/**
 * A token with which one of a member's bots signs in. Its secret is shown only when it is made.
 */
export type BotToken = {
/**
 * Names it, for revoking.
 */
id: number,
/**
 * The account that it opens.
 */
bot: Player,
/**
 * When it was made, in milliseconds since 1970.
 */
created_at_ms: number, };

/**
 * A seat that waits for an entrant.
 */
export type Call = {
/**
 * The match. No clock runs until all its players follow it.
 */
info: MatchInfo,
/**
 * The seat.
 */
seat: Seat,
/**
 * The match's seed, in a tournament of [one command's bots](OwnBots).
 */
seed: number | null, };

/**
 * A query and its answer.
 */
export type Chart = {
/**
 * A word for it, fit for a file's name.
 */
name: string,
/**
 * What it answers.
 */
question: string,
/**
 * How to read it.
 */
note: string,
/**
 * The query, which gives the same rows in `bastide sql`.
 */
sql: string,
/**
 * How it is drawn.
 */
drawing: Drawing,
/**
 * Those whose unit is `label` come first, and together name a row.
 */
columns: Array<ChartColumn>,
/**
 * A value for each column, or null where there is none.
 */
rows: Array<Array<string | number | null>>,
/**
 * Whether the query has more rows than these.
 */
cut: boolean, };

/**
 * A column of a chart.
 */
export type ChartColumn = {
/**
 * Its name in the query.
 */
name: string,
/**
 * What its values are.
 */
unit: Unit,
/**
 * Whether it is drawn, and not only listed.
 */
drawn: boolean, };

/**
 * `GET /api/admin/insights/TOPIC`.
 */
export type Charts = {
/**
 * The first day that is counted, in UTC, as in `2027-01-31`.
 */
from: string,
/**
 * The last.
 */
to: string,
/**
 * In the order in which they are shown.
 */
charts: Array<Chart>, };

/**
 * A line of chat with up to 20 lines on each side, oldest first.
 */
export type ChatContext = {
/**
 * The lines.
 */
lines: Array<ChatLine>, };

/**
 * A line in a match's chat.
 */
export type ChatLine = {
/**
 * Rises with each line, and tells a repeat from a new one.
 */
id: number,
/**
 * The match.
 */
match_id: MatchId,
/**
 * Who wrote it.
 */
from: Player,
/**
 * The line, as it was typed.
 */
text: string,
/**
 * When, in milliseconds since 1970.
 */
at_ms: number, };

/**
 * A link that someone has been given.
 */
export type CheckLink = {
/**
 * What follows its `#`.
 */
secret: string, };

/**
 * From a client.
 */
export type ClientMessage = { "hello": {
/**
 * The oldest version that the client speaks.
 */
min_version: number,
/**
 * The newest.
 */
max_version: number, } } | { "request": {
/**
 * Comes back with the answer.
 */
id: number,
/**
 * What is asked.
 */
request: Request, } };

/**
 * Peers who see the same things.
 */
export type Clique = {
/**
 * Its sub-region super-node, who hears from the region's.
 */
head: Seat,
/**
 * The others, who hear from the head.
 */
members: Array<Seat>, };

/**
 * A seat that the match waits for.
 */
export type Clock = {
/**
 * Which.
 */
seat: Seat,
/**
 * The entry with which its turn began. A proposal names it, so that a late one is refused.
 */
turn: Seq,
/**
 * The time that was left when the update was sent.
 */
remaining_ms: number, };

/**
 * Another player, and how the one who asks stands with them.
 */
export type Contact = {
/**
 * Who.
 */
player: Player,
/**
 * How.
 */
state: ContactState, };

/**
 * How a player stands with a [`Contact`].
 */
export type ContactState = "friend" | "asked" | "asking" | "blocked";

/**
 * What a [`Letter`] holds.
 */
export type Content = { "text": string } | { "invitation": Invitation };

/**
 * How much a client is told of its own entity. For a spectator the first two are the same.
 */
export type Detail = "predicted" | "exact" | "truth";

/**
 * 256 public bits: a SHA-256 hash, a key's fingerprint, or a seed once it is revealed.
 */
export type Digest = string;

/**
 * How a chart is drawn.
 */
export type Drawing = "bars" | "lines" | "table";

/**
 * Whether an entrant is being paired.
 */
export type EntrantState = "active" | "paused" | "absent" | "withdrawn" | "removed";

/**
 * One numbered step of a match. `E` is the game's event, or a [`Payload`] that holds it.
 */
export type Entry<E> = {
/**
 * Its number. A viewer sees gaps where entries were for others.
 */
seq: Seq,
/**
 * What happened.
 */
body: Body<E>, };

/**
 * Rises each time a log gets a new owner. Writes and updates of an older one are refused.
 */
export type Epoch = number;

/**
 * Confirms that the caller wants their account erased.
 */
export type EraseAccount = {
/**
 * The account's password, if it has one.
 */
password: string | null, };

/**
 * A strength on Elo's scale, from one tournament's games alone. The mean of its entrants is 1500.
 */
export type Estimate = {
/**
 * The likeliest.
 */
points: number,
/**
 * The lower end of its 95% interval.
 */
low: number,
/**
 * The upper end.
 */
high: number, };

/**
 * Ends a sign-in, with what the provider has put in the address.
 */
export type FinishSignIn = {
/**
 * As when it began.
 */
origin: string,
/**
 * As it was given then.
 */
flow: string,
/**
 * The provider's `code`.
 */
code: string,
/**
 * The provider's `state`.
 */
state: string,
/**
 * Whether the member whose token the request bears is to sign in this way from now on.
 */
attach: boolean, };

/**
 * How many of the players of the last week fit none of a model's types.
 */
export type Fit = {
/**
 * Those who have done enough to be judged.
 */
players: number,
/**
 * Those of them who fit no type.
 */
fit_no_type: number,
/**
 * Whether they are so many that the host should train the model again.
 */
train_again: boolean, };

/**
 * Which updates a client wants. In JSON, all but `match_id` may be left out.
 */
export type Follow = {
/**
 * The match.
 */
match_id: MatchId,
/**
 * The log.
 */
stream: Stream,
/**
 * A seat that the sender holds, or `None` to watch.
 */
seat: Seat | null,
/**
 * The invitation code, to watch a private match.
 */
code: string | null,
/**
 * The last number that the client has, or `None` if it has nothing.
 */
after: Seq | null,
/**
 * Whether every update carries the view and the legal commands: for a client without the rules.
 */
views: boolean, };

/**
 * A game that the server hosts.
 */
export type GameInfo = {
/**
 * Its name.
 */
name: string,
/**
 * Its default options.
 */
options: Options,
/**
 * How many may play with them.
 */
seating: Seating,
/**
 * Whether its seats steer, so that there is movement to [watch](crate::Request::Watch).
 */
real_time: boolean, };

/**
 * How a game came out for one entrant.
 */
export type GameOutcome = "played" | "absent" | "unopposed";

/**
 * An entrant's part in a game.
 */
export type GameSeat = {
/**
 * Its number.
 */
entrant: number,
/**
 * How it came out. In a heat that is still open, those who have missed it are `absent` already.
 */
outcome: GameOutcome | null,
/**
 * Its rank in the match, from 1, if it played.
 */
rank: number | null,
/**
 * What it has in common with its allies, if the match has sides.
 */
side: number | null,
/**
 * The share of its opponents that it has beaten, with a half for each tie.
 */
points: number | null,
/**
 * The turns on which the server moved for it.
 */
lost_turns: number, };

/**
 * The built-in tracks or maps of a game that the lobby leaves out.
 */
export type HiddenSceneries = {
/**
 * Their names.
 */
names: Array<string>,
/**
 * The built-in one for quick matches, if the game's default is left out. Without it they are on the
 * first upload that the lobby offers.
 */
instead: string | null, };

/**
 * What `POST /api/imports/GAME` takes.
 */
export type ImportForm = {
/**
 * Which files to give, as a sentence.
 */
files: string,
/**
 * The most files.
 */
most_files: number,
/**
 * The most bytes of all files together.
 */
most_bytes: number,
/**
 * The settings, all of which may be left out.
 */
settings: Array<ImportSetting>, };

/**
 * The answer to an import whose files or settings will not do. It is also a rejection.
 */
export type ImportRefusal = {
/**
 * `invalid`, or `too_large` if it needs more time or memory than an import may have.
 */
reason: Reason,
/**
 * What is wrong, for people.
 */
message: string,
/**
 * The keys of the settings that the message asks for.
 */
settings: Array<string>, };

/**
 * The answer to an import that worked. The scenery is kept for a day unless it is saved or played.
 */
export type ImportReport = {
/**
 * The hash of what was made.
 */
scenery: Digest,
/**
 * A name to suggest for it.
 */
name: string,
/**
 * Its size and contents, in a line.
 */
summary: string,
/**
 * What was changed or left out, a line each.
 */
notes: Array<string>,
/**
 * A picture from above, as a `data:` URL.
 */
preview: string, };

/**
 * A field of an import. Its value is text.
 */
export type ImportSetting = {
/**
 * The field's name in the request.
 */
key: string,
/**
 * What people and refusals call it.
 */
label: string,
/**
 * What to put in it.
 */
hint: string,
/**
 * The values that it may have, or none if any text will do.
 */
choices: Array<string>, };

/**
 * Imposes a mute or a ban.
 */
export type Impose = {
/**
 * What the player is told.
 */
reason: string,
/**
 * How long it lasts. Without it, it lasts until an admin lifts it.
 */
minutes: number | null, };

/**
 * `GET /api/insights/GAME`.
 */
export type Insights = {
/**
 * The model in force, if the game has one.
 */
model: TypeModel | null,
/**
 * Evenly spaced moments from the first typing, or 30 days ago, to now. In ms since 1970.
 */
times_ms: Array<number>,
/**
 * Each type, `unknown` too, with the number of players who had it at each of those moments.
 */
mix: Array<[string, Array<number>]>,
/**
 * The players who were typed last, the latest first: bots, and the asker. Admins see everyone.
 */
players: Array<[Player, TypeSpell]>,
/**
 * The maps or tracks of the latest public matches, each with the options of one.
 */
sceneries: Array<[Digest, Options]>,
/**
 * How well the model fits those who have played lately.
 */
fit: Fit, };

/**
 * A request to take a seat.
 */
export type Invitation = {
/**
 * The match.
 */
match_id: MatchId,
/**
 * Its game.
 */
game: string,
/**
 * The seat that is meant, if a particular one is.
 */
seat: Seat | null,
/**
 * Its code, if it is private.
 */
code: string | null,
/**
 * The match whose rematch it is, if it is one.
 */
rematch_of: MatchId | null,
/**
 * Its time for each turn.
 */
turn_ms: number, };

/**
 * How an invitation came about.
 */
export type InvitationKind = "invitation" | "challenge" | "rematch";

/**
 * An invitation link that still works.
 */
export type InvitationLink = {
/**
 * Its id.
 */
id: number,
/**
 * For whom it is.
 */
note: string,
/**
 * How many more people it lets in.
 */
uses_left: number,
/**
 * When it stops working.
 */
expires_at_ms: number, };

/**
 * Where an invitation stands. Every state but the first is final.
 */
export type InvitationState = "offered" | "accepted" | "declined" | "cancelled" | "expired";

/**
 * An invitation, and what has become of it. Its sender and its receiver are told the same.
 */
export type InvitationStatus = {
/**
 * That of its letter.
 */
id: number,
/**
 * How it came about.
 */
kind: InvitationKind,
/**
 * Where it stands.
 */
state: InvitationState,
/**
 * Who sent it.
 */
from: Player,
/**
 * Who is asked.
 */
to: Player,
/**
 * To what.
 */
invitation: Invitation,
/**
 * The options of that match.
 */
options: Options,
/**
 * When it was sent, in milliseconds since 1970.
 */
sent_at_ms: number,
/**
 * When it expires, unless it is answered first.
 */
expires_at_ms: number | null,
/**
 * When it ceased to be offered.
 */
settled_at_ms: number | null, };

/**
 * A new link, which is shown only this once.
 */
export type IssuedLink = {
/**
 * What follows the server's origin, such as `/join#SECRET`.
 */
path: string,
/**
 * When it stops working.
 */
expires_at_ms: number, };

/**
 * Uses an invitation link.
 */
export type Join = {
/**
 * What follows the link's `#`.
 */
secret: string,
/**
 * The new member's name.
 */
name: string,
/**
 * Their password.
 */
password: string, };

/**
 * Something for one player, which the server keeps until they dismiss it.
 */
export type Letter = {
/**
 * Names it, for dismissing, and tells a repeat from a new one.
 */
id: number,
/**
 * Who sent it.
 */
from: Player,
/**
 * When, in milliseconds since 1970.
 */
at_ms: number,
/**
 * What it holds.
 */
content: Content, };

/**
 * A link that still works.
 */
export type LinkInfo = {
/**
 * What it does.
 */
kind: LinkKind,
/**
 * The member whose password it sets.
 */
name: string | null, };

/**
 * What a link from an admin does.
 */
export type LinkKind = "invitation" | "reset";

/**
 * An entry, with what is kept back while its match runs.
 */
export type LogEntry = {
/**
 * Its number.
 */
seq: Seq,
/**
 * What happened.
 */
body: Body<Payload>,
/**
 * The proposer's reasons.
 */
reasons: string | null,
/**
 * When, in milliseconds since 1970.
 */
at_ms: number, };

/**
 * `GET /api/matches/ID/log`: a page of the public entries of a match that is over.
 */
export type LogPage = {
/**
 * The entries, in order.
 */
entries: Array<LogEntry>,
/**
 * The `after` that gives the next page, or `None` on the last.
 */
next: Seq | null, };

/**
 * What opens a match.
 */
export type MatchCode = {
/**
 * Its code, if it is private.
 */
code: string | null, };

/**
 * A match: ten letters and digits in text, JSON and SQL, and 50 bits in the binary encoding.
 */
export type MatchId = string;

/**
 * A match, apart from its log.
 */
export type MatchInfo = {
/**
 * Its id.
 */
id: MatchId,
/**
 * The game's name.
 */
game: string,
/**
 * Every option, defaults included.
 */
options: Options,
/**
 * Where it is in its life.
 */
status: Status,
/**
 * The number of seats with which it starts.
 */
size: number,
/**
 * The seats that are taken, in order.
 */
seats: Array<Occupant>,
/**
 * Who made it.
 */
creator: PlayerId,
/**
 * The time for each turn.
 */
turn_ms: number,
/**
 * The invitation code, if it is private. Only those who may know the code see such a match.
 */
code: string | null,
/**
 * Why it does not count for ratings, if it does not.
 */
unrated: Unrated | null,
/**
 * The hash of the seed, once it has started.
 */
seed_hash: Digest | null,
/**
 * Why it is waiting for the store or for a player, while it is. No clock runs meanwhile.
 */
paused: string | null,
/**
 * Why it was aborted, if it was.
 */
abort_reason: string | null,
/**
 * When it was made, in milliseconds since 1970.
 */
created_at_ms: number,
/**
 * Whether it ticks as soon as every bot has answered.
 */
fast: boolean,
/**
 * The hash of its track or map, if its game has such a thing.
 */
scenery: Digest | null,
/**
 * Whether players come and go while it runs.
 */
open: boolean,
/**
 * Why it runs slower than real time, while it does. Only JSON carries it.
 */
slowed?: string,
/**
 * The id of the tournament that it is part of. Only JSON carries it.
 */
tournament?: string, };

/**
 * A match as admins see it.
 */
export type MatchRecord = {
/**
 * The match, without its code.
 */
info: MatchInfo,
/**
 * Whether it needs a code.
 */
private: boolean, };

/**
 * What the creator of a match chooses. In JSON, all but `game` and `seats` may be left out.
 */
export type MatchSpec = {
/**
 * The game's name.
 */
game: string,
/**
 * The match starts when this many are taken.
 */
seats: number,
/**
 * The game's options. Those left out take their defaults.
 */
options: Options,
/**
 * The time for each turn. `None` is the server's default, or a week if the options have a
 * [clock](Options::clock).
 */
turn_ms: number | null,
/**
 * Whether joining and watching need the invitation code.
 */
private: boolean,
/**
 * A seed in place of the server's secret one. The match is then unrated.
 */
seed: number | null,
/**
 * Whether a real-time game ticks as soon as every bot has answered. It is then unrated.
 */
fast: boolean,
/**
 * An [uploaded](crate::Request::Upload) scenery, in place of the one that the options name.
 */
scenery: Digest | null, };

/**
 * A move that was not made.
 */
export type Missed = {
/**
 * The move.
 */
command: Payload,
/**
 * What it would likely have gained.
 */
points: number, };

/**
 * Asks for an invitation link.
 */
export type NewInvitationLink = {
/**
 * For whom it is, as a reminder to admins. It may be empty.
 */
note: string,
/**
 * How many people it lets in: 1 to 10,000.
 */
uses: number,
/**
 * How long it works: 1 to 365 days.
 */
days: number, };

/**
 * Tells the admins about a player.
 */
export type NewReport = {
/**
 * About whom.
 */
player: PlayerId,
/**
 * What is wrong.
 */
text: string,
/**
 * The match in which it happened.
 */
match_id: MatchId | null,
/**
 * The id of the player's line of chat that it is about.
 */
chat: number | null,
/**
 * The id of the player's letter to the caller that it is about.
 */
letter: number | null, };

/**
 * One running server. `GET /api/nodes` gives these, the eldest first.
 */
export type NodeInfo = {
/**
 * It gets a new one each time that it joins.
 */
id: number,
/**
 * Where clients reach it, unless it runs for one command alone.
 */
address: string | null,
/**
 * Whether it is handing its matches and clients to the others.
 */
draining: boolean,
/**
 * The time since it last renewed its lease.
 */
silence_ms: number,
/**
 * What it said then.
 */
report: NodeReport, };

/**
 * How a node is doing.
 */
export type NodeReport = {
/**
 * Its release.
 */
version: string,
/**
 * Its clients.
 */
connections: number,
/**
 * The matches that it hosts.
 */
matches: number,
/**
 * The share of its cores that it expects to need.
 */
load: number,
/**
 * Its real-time matches that take longest, up to 20.
 */
ticking: Array<TickTimes>, };

/**
 * Why an admin does something, for the log of admins' actions.
 */
export type Note = {
/**
 * One line, which may be empty.
 */
text: string, };

/**
 * A seat and its player.
 */
export type Occupant = {
/**
 * Which.
 */
seat: Seat,
/**
 * Who.
 */
player: Player,
/**
 * The program, if a bot said.
 */
bot: BotModel | null,
/**
 * Why it is out of play, if it is.
 */
retired: Retirement | null,
/**
 * Its score, once the match is finished. A rider who did not finish has none.
 */
score: number | null,
/**
 * Its rank, once the match is finished.
 */
rank: number | null,
/**
 * Its player's rating before the match.
 */
rating: Rating,
/**
 * Its player's rating afterwards, once a rated match is finished.
 */
new_rating: Rating | null,
/**
 * What it has in common with its allies, if the match has sides. Only JSON carries it.
 */
side?: number,
/**
 * How it stands with its time, once the match has started. Only JSON carries it.
 */
clock?: SeatClock, };

/**
 * A bot that is online and takes challenges.
 */
export type OnlineBot = {
/**
 * Its account.
 */
player: Player,
/**
 * The game that it plays.
 */
game: string,
/**
 * Its rating at that game.
 */
rating: Rating, };

/**
 * A friend who is connected.
 */
export type OnlineFriend = {
/**
 * Who.
 */
player: Player,
/**
 * The public match in which they sit and that others may join, such as a city.
 */
open_match: MatchId | null, };

/**
 * Who may enter.
 */
export type OpenTo = "people" | "bots" | "both";

/**
 * A match's options: a JSON object in both encodings, so that a game can gain options freely.
 */
export type Options = Record<string, unknown>;

/**
 * The answer to [`Request::Overview`](crate::Request::Overview).
 */
export type Overview = {
/**
 * The server's time, in milliseconds since 1970, by which to read the deadlines.
 */
now_ms: number,
/**
 * The matches in which the player sits, and that are not over.
 */
matches: Array<MatchInfo>,
/**
 * Those to and from the player that are offered, and the latest that are not. Newest first.
 */
invitations: Array<InvitationStatus>,
/**
 * The player's friends, requests for friendship, and whom they have blocked.
 */
contacts: Array<Contact>, };

/**
 * Marks a tournament whose bots are all run by the command that makes it. It is unrated, nobody else can
 * enter, and it pauses when a game cannot be played.
 */
export type OwnBots = {
/**
 * Round r, counted from 0, has this seed plus r.
 */
seed: number,
/**
 * The most games at once.
 */
parallel: number,
/**
 * Whether a real-time game ticks as soon as every bot has answered.
 */
fast: boolean, };

/**
 * A page of a listing, newest first.
 */
export type Page<T> = {
/**
 * Up to 50. A search may give fewer, or none, and still have a next page.
 */
items: Array<T>,
/**
 * The `before` that gives the next page, or `None` on the last.
 */
next: string | null, };

/**
 * What became of a player's wait for a quick match.
 */
export type Pairing = { "seated": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * The seat.
 */
seat: Seat, } } | { "bot": OnlineBot };

/**
 * A game's command, event or view inside a message, in that message's encoding: plain JSON in
 * JSON, and a byte string in the binary encoding.
 */
export type Payload = unknown;

/**
 * `GET /api/insights/GAME/places/SCENERY`: where the latest actions of public matches were done.
 */
export type Places = {
/**
 * The side of a cell.
 */
cell_m: number,
/**
 * An action, the east and north of a cell's middle in cells, and how often it was done there.
 */
cells: Array<[string, number, number, number]>,
/**
 * The services that were used most in those matches, with the visits of all and the mean appeal.
 */
services: Array<Usage>, };

/**
 * An account, as others see it.
 */
export type Player = {
/**
 * What tells it from all others. Names need not.
 */
id: PlayerId,
/**
 * Any text that its owner chose.
 */
name: string,
/**
 * Who is behind it.
 */
kind: PlayerKind, };

/**
 * An account.
 */
export type PlayerId = number;

/**
 * `GET /api/insights/GAME/players/ID`.
 */
export type PlayerInsights = {
/**
 * Who.
 */
player: Player,
/**
 * Their latest spells, the latest first.
 */
history: Array<TypeSpell>,
/**
 * The odds of each type of the model in force, the likeliest first.
 */
odds: Array<[string, number]>,
/**
 * Their latest actions, with a list for each match, the oldest first. Each has its state on
 * the likeliest path through the likeliest type, unless the model does not know the action.
 */
sequences: Array<Array<[string, number | null]>>, };

/**
 * Who is behind an account.
 */
export type PlayerKind = "guest" | "member" | "bot" | "house_bot";

/**
 * A player as admins see them.
 */
export type PlayerRecord = {
/**
 * The account.
 */
player: Player,
/**
 * The member whose bot it is.
 */
owner: Player | null,
/**
 * When it was made.
 */
created_at_ms: number,
/**
 * Whether it is an admin.
 */
admin: boolean,
/**
 * Its own mute.
 */
mute: Sanction | null,
/**
 * Its own ban.
 */
ban: Sanction | null,
/**
 * The id and the note of the invitation link by which it came.
 */
invitation: [number, string] | null, };

/**
 * `GET /api/players/ID`.
 */
export type Profile = {
/**
 * The account.
 */
player: Player,
/**
 * The member whose bot it is.
 */
owner: Player | null,
/**
 * When it was made, in milliseconds since 1970.
 */
created_at_ms: number,
/**
 * Whether an admin has muted it.
 */
muted: boolean,
/**
 * Whether an admin has banned it.
 */
banned: boolean,
/**
 * One for each game at which it is rated.
 */
ratings: Array<Rated>, };

/**
 * A command offered to the post. `C` is the game's command, or a [`Payload`] that holds it.
 */
export type Proposal<C> = {
/**
 * The seat that moves.
 */
seat: Seat,
/**
 * The client's own number for it. A repeat gets the first answer and changes nothing.
 */
id: number,
/**
 * The [`Clock::turn`] that it answers. Without it, whichever turn is running.
 */
turn: Seq | null,
/**
 * The command. `None` gives the turn up at once, as if its clock had run out.
 */
command: C | null,
/**
 * Why, for people. Stored, and shown once the match is over.
 */
reasons: string | null, };

/**
 * A player's rated play at one game. `GET /api/leaderboards/GAME` gives these, best first.
 */
export type Rated = {
/**
 * Who.
 */
player: Player,
/**
 * The game.
 */
game: string,
/**
 * The rating now.
 */
rating: Rating,
/**
 * The number of rated matches.
 */
matches: number,
/**
 * How many of them it won: no opponent shared its first place.
 */
wins: number, };

/**
 * How strong a player is at one game.
 */
export type Rating = {
/**
 * The estimate. Everyone starts at 1500.
 */
points: number,
/**
 * Whether too few matches stand behind it to rely on it.
 */
provisional: boolean, };

/**
 * The kinds of [`Rejection`].
 */
export type Reason = "version" | "malformed" | "too_large" | "invalid" | "not_signed_in" | "bad_credentials" | "forbidden" | "not_found" | "code_needed" | "taken" | "not_seated" | "not_running" | "out_of_turn" | "illegal" | "limit" | "unavailable" | "too_slow" | "internal";

/**
 * A region of a match's world, for as long as its borders stay. It means nothing after a restart.
 */
export type RegionId = number;

/**
 * One region, at one moment.
 */
export type RegionInfo = {
/**
 * A region that splits or merges gets a new one.
 */
id: RegionId,
/**
 * Where it is.
 */
area: Area,
/**
 * The entities in it that count.
 */
load: number,
/**
 * The worker to which it is dealt, from 0.
 */
worker: number,
/**
 * The node that it is leased to, if it does not tick on the match's host.
 */
node: number | null,
/**
 * The volunteers who see into it.
 */
subscribers: number,
/**
 * Those of them who have its updates by relay just now.
 */
relayed: number,
/**
 * Who gets its updates from the server.
 */
super_node: Seat | null,
/**
 * Who is next in line.
 */
standby: Seat | null,
/**
 * Whom the super-node passes them to.
 */
cliques: Array<Clique>, };

/**
 * Makes a newcomer from the provider a member. A guest whose token the request bears keeps their history.
 */
export type RegisterNewcomer = {
/**
 * As the end of the sign-in gave it.
 */
ticket: string,
/**
 * The name that they have chosen.
 */
name: string,
/**
 * What follows the `#` of an invitation link.
 */
invitation: string | null, };

/**
 * A refusal. It changed nothing.
 */
export type Rejection = {
/**
 * The cause, for programs.
 */
reason: Reason,
/**
 * The cause, for people. Its wording may change.
 */
message: string,
/**
 * Present if the same request may succeed after this long.
 */
retry_after_ms: number | null, };

/**
 * What a player wants to be to another.
 */
export type Relation = "friend" | "none" | "blocked";

/**
 * `GET /api/matches/ID/review` has one for each move of a match that is over, by the game's expert.
 */
export type Remark = {
/**
 * The move's entry.
 */
seq: Seq,
/**
 * Each seat's odds of winning after it.
 */
odds: Array<number>,
/**
 * A better move, if there was one.
 */
missed: Missed | null, };

/**
 * The result of a [`Request`].
 */
export type Reply = "done" | { "signed_in": {
/**
 * The account.
 */
player: Player,
/**
 * A new token, which is shown only this once.
 */
token: string | null,
/**
 * Whether the account may abort matches, mute and ban.
 */
admin: boolean, } } | { "games": Array<GameInfo> } | { "matches": Array<MatchInfo> } | { "bots": Array<OnlineBot> } | { "created": {
/**
 * Its id.
 */
match_id: MatchId,
/**
 * Its invitation code, if it is private.
 */
code: string | null, } } | { "joined": Seat } | { "accepted": Seq } | { "token": {
/**
 * What it is.
 */
token: BotToken,
/**
 * What the bot signs in with. It is shown only this once.
 */
secret: string, } } | { "tokens": Array<BotToken> } | { "uploaded": Digest } | { "piece": {
/**
 * The length of the whole.
 */
total: number,
/**
 * The piece.
 */
bytes: Array<number>, } } | { "regions": Array<RegionInfo> } | { "overview": Overview } | { "friends": Array<OnlineFriend> } | { "tournament": TournamentInfo } | { "standings": Array<TournamentStanding> } | { "tournament_games": Array<TournamentGame> };

/**
 * A report as admins see it.
 */
export type Report = {
/**
 * Its id.
 */
id: number,
/**
 * Who made it.
 */
from: Player,
/**
 * About whom.
 */
about: Player,
/**
 * What is wrong.
 */
text: string,
/**
 * The match in which it happened.
 */
match_id: MatchId | null,
/**
 * The id of the line of chat that it is about.
 */
chat: number | null,
/**
 * That line, or the letter, as the server had it.
 */
quote: string | null,
/**
 * When it was made.
 */
at_ms: number,
/**
 * When an admin closed it.
 */
closed_at_ms: number | null,
/**
 * What that admin noted.
 */
outcome: string | null, };

/**
 * What a client can ask. The answer is [`Reply::Done`] unless another is named.
 */
export type Request = { "sign_up": {
/**
 * The player's name.
 */
name: string,
/**
 * The program, for a bot's account. Without it the account is a guest's.
 */
bot: BotModel | null, } } | { "sign_in": {
/**
 * The account's token.
 */
token: string,
/**
 * The program, if the account is a bot's.
 */
bot: BotModel | null, } } | "list_games" | "list_matches" | "list_bots" | { "offer": {
/**
 * The game that it plays.
 */
game: string, } } | { "create": MatchSpec } | { "join": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * A particular seat. Only a bot may take several.
 */
seat: Seat | null,
/**
 * The invitation code of a private match.
 */
code: string | null, } } | { "leave": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * The sender's seat.
 */
seat: Seat, } } | { "resign": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * The sender's seat.
 */
seat: Seat, } } | { "invite": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * Who is asked.
 */
player: PlayerId,
/**
 * A particular seat.
 */
seat: Seat | null, } } | { "follow": Follow } | { "unfollow": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * As in the [`Follow`].
 */
seat: Seat | null, } } | { "propose": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * The command.
 */
proposal: Proposal<Payload>, } } | "ping" | { "abort": {
/**
 * The match.
 */
match_id: MatchId, } } | { "rematch": {
/**
 * The match that is over.
 */
match_id: MatchId, } } | { "queue": {
/**
 * The game.
 */
game: string, } } | "unqueue" | { "say": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * One line.
 */
text: string, } } | { "tell": {
/**
 * Who gets it.
 */
player: PlayerId,
/**
 * One line.
 */
text: string, } } | { "dismiss": {
/**
 * Its id.
 */
letter: number, } } | { "rename": {
/**
 * The new name.
 */
name: string, } } | { "register": {
/**
 * A name that no member has, in any letter case.
 */
name: string,
/**
 * The password.
 */
password: string, } } | { "log_in": {
/**
 * The member's name, in any letter case.
 */
name: string,
/**
 * The password.
 */
password: string, } } | "log_out" | { "change_password": {
/**
 * The password until now.
 */
old: string,
/**
 * The password from now on.
 */
new: string, } } | { "create_token": {
/**
 * The bot's name.
 */
bot: string, } } | "list_tokens" | { "revoke_token": {
/**
 * Its id.
 */
token: number, } } | { "mute": {
/**
 * Whose.
 */
player: PlayerId,
/**
 * Whether they are taken away.
 */
muted: boolean, } } | { "ban": {
/**
 * Whom.
 */
player: PlayerId,
/**
 * Whether they are shut out.
 */
banned: boolean, } } | { "watch": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * As in the [`Follow`]. A seat's newest watch steers it.
 */
seat: Seat | null,
/**
 * The first byte of the watch's datagrams. Any earlier watch on this channel ends.
 */
channel: number,
/**
 * How much the sender is told.
 */
detail: Detail, } } | { "unwatch": {
/**
 * As in the [`Watch`](Self::Watch).
 */
channel: number, } } | { "upload": {
/**
 * The game that it is for.
 */
game: string,
/**
 * The length of the whole.
 */
total: number,
/**
 * Where this piece begins. Zero starts a new upload.
 */
offset: number,
/**
 * The piece.
 */
bytes: Array<number>, } } | { "download": {
/**
 * The scenery's hash.
 */
scenery: Digest,
/**
 * Where the piece begins.
 */
offset: number, } } | { "regions": {
/**
 * The match.
 */
match_id: MatchId, } } | { "relay": {
/**
 * As in the [`Watch`](Self::Watch).
 */
channel: number,
/**
 * The note.
 */
note: Array<number>, } } | { "offer_abort": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * Makes the offer a standing one, for the case that all its players leave together, as the bots
 * of one command do. It may be made before the start, and not in an open match.
 */
if_all_leave: boolean, } } | "overview" | { "challenge": {
/**
 * Who is asked. A bot must be [offering](Self::Offer) the game.
 */
player: PlayerId,
/**
 * The match. Against a person it is private.
 */
spec: MatchSpec, } } | { "decline": {
/**
 * The id of its letter.
 */
invitation: number, } } | { "cancel": {
/**
 * Its id.
 */
invitation: number, } } | { "enter": MatchSpec } | { "relate": {
/**
 * Whom.
 */
player: PlayerId,
/**
 * How.
 */
relation: Relation, } } | "list_friends" | { "create_tournament": {
/**
 * What it is like.
 */
spec: TournamentSpec,
/**
 * With `own_bots`: an id and a secret code of the sender's choosing. If the tournament exists, it
 * is taken up again.
 */
key: [string, string] | null, } } | { "tournament": {
/**
 * Its id.
 */
id: string,
/**
 * The code of a private one.
 */
code: string | null,
/**
 * What to do. After `enter`, the connection is sent the tournament's
 * [news](crate::ServerMessage::Tournament) for as long as it lasts.
 */
order: TournamentOrder | null, } } | { "standings": {
/**
 * The tournament.
 */
id: string,
/**
 * The code of a private one.
 */
code: string | null, } } | { "tournament_games": {
/**
 * The tournament.
 */
id: string,
/**
 * The code of a private one.
 */
code: string | null,
/**
 * The lowest number that is wanted.
 */
from: number, } };

/**
 * Uses a reset link.
 */
export type ResetPassword = {
/**
 * What follows the link's `#`.
 */
secret: string,
/**
 * The new password.
 */
password: string, };

/**
 * Why a seat is out of play.
 */
export type Retirement = "resigned" | "forfeited";

/**
 * A mute or a ban that is in force.
 */
export type Sanction = {
/**
 * What the player is told. It is empty if none was given.
 */
reason: string,
/**
 * When it ends by itself, if it does.
 */
until_ms: number | null, };

/**
 * What an admin can impose on a player and their bots.
 */
export type SanctionKind = "mute" | "ban";

/**
 * The body of `PUT /api/sceneries/GAME/HASH`.
 */
export type SaveScenery = {
/**
 * What to call it.
 */
name: string,
/**
 * Whether to list it for everyone, which only an admin may.
 */
shared: boolean, };

/**
 * A track or a map that an account keeps under a name.
 */
export type SavedScenery = {
/**
 * Its hash, for a match's `scenery`.
 */
scenery: Digest,
/**
 * What players see it called.
 */
name: string,
/**
 * Whether the lobby lists it for everyone.
 */
shared: boolean,
/**
 * When it was saved, in milliseconds since 1970.
 */
created_at_ms: number, };

/**
 * `GET /api/sceneries/GAME`.
 */
export type SceneryList = {
/**
 * Those that the caller has saved, by name.
 */
own: Array<SavedScenery>,
/**
 * Those that admins share with everyone, by name.
 */
shared: Array<SavedScenery>,
/**
 * The names of the built-in ones that the lobby leaves out.
 */
hidden: Array<string>,
/**
 * The most that an account may save, of all games together.
 */
most_saved: number,
/**
 * What an import takes, or `None` if the game has no importer.
 */
import: ImportForm | null, };

/**
 * A place in a match, counted from 0. Once a match runs, a number is never given out again.
 */
export type Seat = number;

/**
 * How a seat stands with its time. It is kept for matches that have a person or a [`GameClock`].
 */
export type SeatClock = {
/**
 * Whether its player has yet to see that the match has started. No clock runs until they have.
 */
awaited: boolean,
/**
 * When its running turn ends, or when the match is called off if it is still awaited then. In
 * milliseconds since 1970.
 */
due_at_ms: number | null,
/**
 * What its game clock had before its running turn.
 */
time_left_ms: number | null,
/**
 * The turns in a row on which its time ran out.
 */
missed_turns: number, };

/**
 * How many seats a match has, and whether that can change.
 */
export type Seating = {
/**
 * The fewest seats with which a match starts.
 */
min: number,
/**
 * The most seats that are taken at one time.
 */
max: number,
/**
 * Whether players come and go while the match runs.
 */
open: boolean, };

/**
 * The number of an entry in its log. The first is 1, so 0 means "before everything".
 */
export type Seq = number;

/**
 * `GET /api/server`.
 */
export type ServerInfo = {
/**
 * The release.
 */
version: string,
/**
 * The games that it hosts. A server for members only lists them to members alone.
 */
games: Array<GameInfo>,
/**
 * Whether people may register.
 */
registration: boolean,
/**
 * Whether people may play as guests.
 */
guests: boolean,
/**
 * The SHA-256 of each certificate that a WebTransport handshake may show now, for
 * `serverCertificateHashes`. Empty when the host gave a certificate that browsers trust.
 */
certificate_hashes: Array<Digest>,
/**
 * Whether the way by which this request came is fit for passwords and members' tokens.
 */
secure: boolean,
/**
 * Whether only members, and their bots, see anything.
 */
members_only: boolean,
/**
 * What people call the OpenID provider at which they can sign in, if there is one.
 */
provider: string | null, };

/**
 * From a server.
 */
export type ServerMessage = { "hello": {
/**
 * The version that both now speak.
 */
version: number, } } | { "goodbye": Rejection } | { "redirect": {
/**
 * `HOST:PORT`.
 */
address: string,
/**
 * The match that lives there, or `None` if the whole connection is to move.
 */
match_id: MatchId | null, } } | { "reply": {
/**
 * The request's id.
 */
id: number,
/**
 * Its result.
 */
reply: Reply, } } | { "rejected": {
/**
 * The request's id.
 */
id: number,
/**
 * Why.
 */
rejection: Rejection, } } | { "update": Update } | { "match": MatchInfo } | { "pairing": Pairing } | { "letter": Letter } | { "chat": ChatLine } | { "seat": {
/**
 * The match.
 */
match_id: MatchId,
/**
 * The seat.
 */
seat: Seat,
/**
 * Who has it now.
 */
occupant: Occupant | null, } } | { "relay": {
/**
 * The watch.
 */
channel: number,
/**
 * Its notices.
 */
notices: Array<number>, } } | { "moved": {
/**
 * The match.
 */
match_id: MatchId, } } | { "nodes": Array<string> } | { "changed": Record<symbol, never> } | { "displaced": {
/**
 * The match.
 */
match_id: MatchId, } } | { "notice": {
/**
 * The notice, or `None` once it is taken down.
 */
notice: Announcement | null, } } | { "tournament": {
/**
 * Its id.
 */
id: string,
/**
 * The news.
 */
news: TournamentNews, } };

/**
 * An account that has been opened.
 */
export type Session = {
/**
 * The account.
 */
player: Player,
/**
 * What opens it again, as a bearer token or in `sign_in`.
 */
token: string, };

/**
 * Whom the provider has vouched for.
 */
export type SignInOutcome = { "member": Session } | { "newcomer": {
/**
 * The proof of who they are, for ten minutes.
 */
ticket: string,
/**
 * What the provider calls them.
 */
suggested_name: string,
/**
 * Whether they need an invitation link to become a member.
 */
needs_invitation: boolean, } };

/**
 * A gauntlet's sequential probability ratio test. Any field may be left out.
 */
export type Sprt = {
/**
 * The lead in Elo points that is to fail. 0 by default.
 */
elo0: number,
/**
 * The lead that is to pass. 50 by default.
 */
elo1: number,
/**
 * How often a bot with a lead of `elo0` may pass. 0.05 by default.
 */
alpha: number,
/**
 * How often one with a lead of `elo1` may fail. 0.05 by default.
 */
beta: number, };

/**
 * One seat's result.
 */
export type Standing = {
/**
 * Whose.
 */
seat: Seat,
/**
 * The number that ranks it, which is its score if it [has one](crate::Game::has_score).
 */
score: number,
/**
 * 1 for a winner. Ties share a rank, and retired seats come after all others.
 */
rank: number, };

/**
 * Begins a sign-in at the OpenID provider.
 */
export type StartSignIn = {
/**
 * The page's origin. The provider sends the browser back to `ORIGIN/signed-in`.
 */
origin: string, };

/**
 * A sign-in that has begun.
 */
export type StartedSignIn = {
/**
 * Where to send the browser.
 */
url: string,
/**
 * A secret that this browser must keep until it is back.
 */
flow: string, };

/**
 * Where a match is in its life.
 */
export type Status = "waiting" | "running" | "finished" | "aborted";

/**
 * One of a match's logs. A board game has only [`Stream::MAIN`].
 */
export type Stream = number;

/**
 * Where a gauntlet's test stands.
 */
export type TestState = {
/**
 * The log-likelihood ratio.
 */
llr: number,
/**
 * The ratio at which the bot fails.
 */
lower: number,
/**
 * The ratio at which it passes.
 */
upper: number,
/**
 * The meetings that have been counted.
 */
meetings: number,
/**
 * Whether it has passed, once that is clear.
 */
passed: boolean | null, };

/**
 * How long a match's beats took over the last second.
 */
export type TickTimes = {
/**
 * The match.
 */
match_id: MatchId,
/**
 * Its game.
 */
game: string,
/**
 * Its players.
 */
seats: number,
/**
 * The mean.
 */
mean_us: number,
/**
 * The longest.
 */
worst_us: number, };

/**
 * One of those pages.
 */
export type Topic = "funnel" | "cohorts" | "visits" | "queue" | "balance";

/**
 * A game that has been paired.
 */
export type TournamentGame = {
/**
 * From 0, in the order of pairing.
 */
number: number,
/**
 * From 0. In an arena and on a ladder each meeting has its own.
 */
round: number,
/**
 * Its match, once it has one. A bye has none, nor has a game that was forfeited before it was made.
 */
match_id: MatchId | null,
/**
 * Its entrants in the order of their seats. A bye has one.
 */
seats: Array<GameSeat>,
/**
 * When it got its result, in milliseconds since 1970.
 */
ended_at_ms: number | null, };

/**
 * A tournament, apart from its table and its games.
 */
export type TournamentInfo = {
/**
 * Ten letters and digits, or `ladder-GAME`.
 */
id: string,
/**
 * What its organiser calls it.
 */
title: string,
/**
 * Who made it. A ladder has nobody.
 */
organiser: Player | null,
/**
 * How it is played.
 */
rules: TournamentRules,
/**
 * The code of a private one. Only those who may know the code see such a tournament.
 */
code: string | null,
/**
 * Where it is in its life.
 */
status: TournamentStatus,
/**
 * The status that it has been told to take. It pauses or finishes once its open games have ended.
 */
next_status: TournamentStatus | null,
/**
 * Why it has paused, ended or is waiting, if that is not the usual reason.
 */
note: string | null,
/**
 * When it is to start, in milliseconds since 1970. Without a time it starts when its organiser says.
 */
starts_at_ms: number | null,
/**
 * When it started.
 */
started_at_ms: number | null,
/**
 * When a running arena stops pairing.
 */
ends_at_ms: number | null,
/**
 * When it ended.
 */
ended_at_ms: number | null,
/**
 * The rounds that have begun.
 */
rounds_begun: number,
/**
 * Its entrants, without those who have withdrawn or been removed.
 */
entrants: number,
/**
 * The games that have a result, forfeits and byes too.
 */
games: number,
/**
 * Where a gauntlet's test stands.
 */
test: TestState | null,
/**
 * The asker's line in the table, if they have entered.
 */
own: TournamentStanding | null,
/**
 * Whether the asker may give an organiser's orders.
 */
may_organise: boolean, };

/**
 * `GET /api/tournaments`. Each list has the public ones, and those that the asker has made or entered.
 */
export type TournamentList = {
/**
 * Those that have not begun, soonest first.
 */
coming: Array<TournamentInfo>,
/**
 * Those that are running or paused, newest first.
 */
running: Array<TournamentInfo>,
/**
 * A page of those that are over, newest first.
 */
past: Array<TournamentInfo>,
/**
 * The `before` that gives the next page of those, or `None` on the last.
 */
next: string | null,
/**
 * The ladders that a bot has ever entered, or `None` if the host has turned ladders off.
 */
ladders: Array<TournamentInfo> | null, };

/**
 * What a connection is told of a tournament that it has entered.
 */
export type TournamentNews = { "call": Call } | "changed";

/**
 * What an entrant or an organiser asks of a tournament. Giving an order twice is the same as giving it once.
 */
export type TournamentOrder = "enter" | "take_break" | "withdraw" | "start" | "pause" | "finish" | "cancel" | { "remove": {
/**
 * Its number.
 */
entrant: number, } } | { "readmit": {
/**
 * Its number.
 */
entrant: number, } } | { "rename": {
/**
 * The title.
 */
title: string, } } | { "reschedule": {
/**
 * In milliseconds since 1970, or `None` to start when the organiser says.
 */
starts_at_ms: number | null, } } | { "enter_as": {
/**
 * From 0.
 */
entrant: number, } } | { "add_games": Array<TournamentGame> };

/**
 * `GET /api/tournaments/ID`.
 */
export type TournamentPage = {
/**
 * The server's time, in milliseconds since 1970, by which to read the others.
 */
now_ms: number,
/**
 * The tournament.
 */
tournament: TournamentInfo,
/**
 * Its table, best first.
 */
standings: Array<TournamentStanding>,
/**
 * The games that are paired and have no result, oldest first.
 */
open_games: Array<TournamentGame>, };

/**
 * A [`TournamentSpec`]'s rules, with their defaults filled in.
 */
export type TournamentRules = {
/**
 * The game's name.
 */
game: string,
/**
 * How entrants are paired.
 */
system: TournamentSystem,
/**
 * Every option of the game, defaults included.
 */
options: Options,
/**
 * The time for each turn.
 */
turn_ms: number,
/**
 * An uploaded track or map.
 */
scenery: Digest | null,
/**
 * Who may enter.
 */
open_to: OpenTo,
/**
 * The number of rounds, or the most in a gauntlet. A ladder has none. Only an arena of one command's bots
 * may have some, and then ends after as many meetings as those rounds of a Swiss have.
 */
rounds: number | null,
/**
 * How long an arena pairs.
 */
minutes: number | null,
/**
 * The most entrants in one game.
 */
seats: number,
/**
 * Whether two who meet play twice, with their seats swapped.
 */
both_seats: boolean,
/**
 * The seconds that entrants have to come to a game.
 */
arrival_s: number,
/**
 * The seconds that an entrant has between games.
 */
rest_s: number,
/**
 * A gauntlet's test.
 */
test: Sprt | null,
/**
 * Present if one command runs all its bots.
 */
own_bots: OwnBots | null, };

/**
 * A new tournament. All but `title`, `game` and `system` may be left out.
 */
export type TournamentSpec = {
/**
 * One line, as long as a name.
 */
title: string,
/**
 * The game's name.
 */
game: string,
/**
 * How entrants are paired.
 */
system: TournamentSystem,
/**
 * The game's options, with `clock` among them. A value `{seed}` stands for a number that is drawn
 * for each meeting, so that each has a track or a town of its own.
 */
options?: Options | null,
/**
 * The time for each turn, as in a match.
 */
turn_ms?: number | null,
/**
 * An uploaded track or map.
 */
scenery?: Digest | null,
/**
 * Who may enter. By default both, but bots alone in a gauntlet.
 */
open_to?: OpenTo | null,
/**
 * Whether seeing it and entering it need its code.
 */
private?: boolean | null,
/**
 * When it starts, in milliseconds since 1970. Without a time it starts when its organiser says.
 */
starts_at_ms?: number | null,
/**
 * By default 1 in a round robin, 5 in a Swiss, and at most 1,000 in a gauntlet.
 */
rounds?: number | null,
/**
 * How long an arena pairs. 60 by default.
 */
minutes?: number | null,
/**
 * The most entrants in one game. With more than 2 the games are heats. By default 2, but up to 8 in a
 * real-time game without sides.
 */
seats?: number | null,
/**
 * Whether two who meet play twice, with their seats swapped. By default they do if only bots may enter.
 */
both_seats?: boolean | null,
/**
 * The seconds that entrants have to come to a game. 60 by default.
 */
arrival_s?: number | null,
/**
 * The seconds that an entrant has between games. By default none if only bots may enter, and otherwise
 * 5 in an arena and 20 in the others.
 */
rest_s?: number | null,
/**
 * A gauntlet's test.
 */
test?: Sprt | null,
/**
 * Given by `bastide tournament` when it runs all the bots itself.
 */
own_bots?: OwnBots | null, };

/**
 * An entrant's line in the table.
 */
export type TournamentStanding = {
/**
 * Its number, from 0 in the order of entry. On a ladder each version of a bot has its own.
 */
entrant: number,
/**
 * Its account.
 */
player: Player,
/**
 * A bot's version.
 */
version: string | null,
/**
 * Whether it is being paired.
 */
state: EntrantState,
/**
 * From 1, once the tournament has results. Those whom nothing tells apart share one.
 */
place: number | null,
/**
 * From all its games, forfeits and byes. Each is worth up to 1.
 */
points: number,
/**
 * The games that it played, and in which no opponent did as well.
 */
wins: number,
/**
 * Those in which an opponent did as well, and none better.
 */
draws: number,
/**
 * The others that it played.
 */
losses: number,
/**
 * Its byes and its wins by forfeit.
 */
unopposed: number,
/**
 * The games that it has forfeited.
 */
missed: number,
/**
 * The turns on which the server moved for it.
 */
lost_turns: number,
/**
 * In a Swiss: Buchholz without its least part.
 */
buchholz_cut1: number | null,
/**
 * In a Swiss: the sum of its opponents' points.
 */
buchholz: number | null,
/**
 * In a Swiss or a round robin: the sum of its opponents' points, each times what it scored against them.
 */
sonneborn_berger: number | null,
/**
 * Once it has played.
 */
rating: Estimate | null, };

/**
 * Where a tournament is in its life.
 */
export type TournamentStatus = "coming" | "running" | "paused" | "finished" | "cancelled";

/**
 * How a tournament's entrants are paired.
 */
export type TournamentSystem = "round_robin" | "swiss" | "arena" | "gauntlet" | "ladder";

/**
 * One type's hidden Markov model.
 */
export type TypeDiagram = {
/**
 * Its label.
 */
name: string,
/**
 * The runs of actions that set it apart.
 */
telling: Array<string>,
/**
 * The share of its time in each state.
 */
occupancy: Array<number>,
/**
 * By state, the odds of each next state.
 */
transition: Array<Array<number>>,
/**
 * By state, the odds of each action of the alphabet.
 */
emission: Array<Array<number>>, };

/**
 * A model of player types.
 */
export type TypeModel = {
/**
 * Its number among the game's models.
 */
version: number,
/**
 * What it was trained on.
 */
note: string,
/**
 * The actions that it knows.
 */
alphabet: Array<string>,
/**
 * Its types.
 */
types: Array<TypeDiagram>, };

/**
 * A time in which one model gave a player one type.
 */
export type TypeSpell = {
/**
 * The type, or `unknown`.
 */
name: string,
/**
 * The odds of that type, when it was last checked. `unknown` has none.
 */
confidence: number | null,
/**
 * Why it is `unknown`: `too_few_actions`, `fits_no_type` or `ambiguous`.
 */
doubt: string | null,
/**
 * The model.
 */
model_version: number,
/**
 * When it began, in milliseconds since 1970.
 */
since_ms: number, };

/**
 * What a chart's column holds.
 */
export type Unit = "label" | "count" | "share" | "seconds";

/**
 * Why a match does not count for ratings.
 */
export type Unrated = "seeded" | "fast" | "shared_seats" | "open" | "not_played";

/**
 * Committed entries, as one viewer may see them.
 */
export type Update = {
/**
 * The match.
 */
match_id: MatchId,
/**
 * The seat for whose eyes it is, or `None` for a spectator.
 */
seat: Seat | null,
/**
 * The log.
 */
stream: Stream,
/**
 * The epoch of the log's owner.
 */
epoch: Epoch,
/**
 * The update covers the numbers after this one…
 */
after: Seq,
/**
 * …up to and including this one.
 */
upto: Seq,
/**
 * The entries in that range whose audience includes the viewer.
 */
entries: Array<Entry<Payload>>,
/**
 * The seats that are due at `upto`.
 */
clocks: Array<Clock>,
/**
 * The viewer's view at `upto`, with `entries` already in it. Present when the client has
 * nothing to build on, and in every update if it asked for views.
 */
view: Payload | null,
/**
 * The seat's legal commands, if it asked for views.
 */
legal: Array<Payload> | null, };

/**
 * A track or a map that a player has brought or saved.
 */
export type UploadRecord = {
/**
 * Its hash.
 */
scenery: Digest,
/**
 * Its game, once it has been saved or played.
 */
game: string | null,
/**
 * Who brought it, unless several did.
 */
uploader: Player | null,
/**
 * The names under which it is saved, up to ten.
 */
names: Array<string>,
/**
 * Whether the lobby offers it.
 */
offered: boolean,
/**
 * Its size.
 */
bytes: number,
/**
 * When it came.
 */
created_at_ms: number, };

/**
 * What became of one service of a map.
 */
export type Usage = {
/**
 * Its place among the map's services.
 */
service: number,
/**
 * Its name, if it has one.
 */
name: string | null,
/**
 * What it offers.
 */
trade: string,
/**
 * Where it is.
 */
at: [number, number],
/**
 * How often someone has stayed there.
 */
visits: number,
/**
 * How strongly it draws people: 1 at first, and less while it is overfull.
 */
appeal: number, };

/**
 * Whose play is counted.
 */
export type Who = "people" | "bots";

export const NAME_CHARS = 48;
export const TEXT_CHARS = 500;
export const MIN_PASSWORD_CHARS = 8;
export const MAX_PASSWORD_CHARS = 256;
export const RESPONSE_BYTES = 4194304;
