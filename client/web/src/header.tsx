// The site's navigation bar, and the banners below it.
import { useEffect, useRef } from "preact/hooks";
import { NoticeBanner, RevocationBanner, WhoseTokenBanner } from "./account/banners";
import { EndedBanner } from "./lobby/ended-banner";
import { AnswerBanner, InvitationBanner } from "./lobby/invitations";
import { DueBanner } from "./lobby/own-matches";
import { QueueBanner } from "./lobby/queue-banner";
import { listReports } from "./net/admin";
import { access, account, connection, inbox, overview, queue } from "./state/client";
import { isAt, route } from "./state/route";
import { dark, toggleTheme } from "./state/theme";
import { CallBanner } from "./tournaments/calls";
import { Icon, IconButton, type IconName } from "./widgets/icon";
import { useLoading } from "./widgets/loading";
import { PlayerName } from "./widgets/player-name";

const REPORTS_MS = 30_000;

const current = (...pages: string[]) => (pages.includes(route.value.page) ? "page" : undefined);

export function Header() {
  const player = account.player.value;
  const isInside = access.value === "granted";
  const { page } = route.value;
  // What can wait until the game on show is over does not take its room.
  const isPlaying = overview.matches.value.some(
    ({ info }) => isAt(info.id) && info.status === "running",
  );
  // A game fills what the header and its banners leave of a phone's screen.
  const header = useRef<HTMLElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(() =>
      document.body.style.setProperty("--header-height", `${header.current?.offsetHeight}px`),
    );
    if (header.current) observer.observe(header.current);
    return () => observer.disconnect();
  }, []);
  return (
    <header class="site" ref={header}>
      <nav>
        <a class="brand" href="/" aria-label="Bastide">
          <img src="/favicon.svg" alt="" />
          <span>Bastide</span>
        </a>
        {isInside && <Sections />}
        <span class="grow" />
        <IconButton
          icon={dark.value ? "sun" : "moon"}
          label={dark.value ? "Light colours" : "Dark colours"}
          onClick={toggleTheme}
        />
        {isInside && <Counters />}
        <a class="me" href="/account" title="Account" aria-current={current("account")}>
          {player ? <PlayerName player={player} /> : connection.link.value && "Log in"}
        </a>
      </nav>
      <Trouble />
      <NoticeBanner />
      <WhoseTokenBanner />
      <RevocationBanner />
      <CallBanner />
      {page !== "games" && <DueBanner urgentOnly={isPlaying} />}
      {page !== "games" && page !== "inbox" && <InvitationBanner />}
      {!isPlaying && <AnswerBanner />}
      {!isPlaying && <EndedBanner />}
      {queue.wait.value && <QueueBanner {...queue.wait.value} />}
    </header>
  );
}

function Sections() {
  return (
    <>
      <a href="/" aria-current={current("lobby")}>
        Play
      </a>
      <Section icon="bracket" label="Tournaments" pages={["tournaments", "tournament"]} />
      <Section icon="cup" label="Leaderboard" pages={["leaderboard"]} />
      <Section icon="chart" label="Insights" pages={["insights", "charts"]} />
    </>
  );
}

/** A link to the first of `pages`, which is marked on all of them. */
function Section({ icon, label, pages }: { icon: IconName; label: string; pages: string[] }) {
  return (
    <a class="section" href={`/${pages[0]}`} aria-label={label} aria-current={current(...pages)}>
      <Icon name={icon} />
      <span>{label}</span>
    </a>
  );
}

function Counters() {
  const letters = inbox.letters.value.length + overview.offers.value.length;
  return (
    <>
      {account.admin.value && <OpenReports />}
      <Counter icon="clock" label="Your games" href="/games" count={overview.due.value.length} />
      <Counter
        icon="people"
        label="Friends"
        href="/friends"
        count={overview.contacts("asking").length}
      />
      <Counter icon="letter" label="Inbox" href="/inbox" count={letters} />
    </>
  );
}

function OpenReports() {
  const link = connection.link.value;
  const reports = useLoading(
    async () => (link ? (await listReports({ open: "true" })).items.length : 0),
    [link, route.value],
    REPORTS_MS,
  );
  return <Counter icon="flag" label="Open reports" href="/admin" count={reports.value ?? 0} />;
}

/** A link to a page, with how many things wait there. */
function Counter({
  icon,
  label,
  href,
  count,
}: {
  icon: IconName;
  label: string;
  href: string;
  count: number;
}) {
  return (
    <a class="icon-button" href={href} title={label} aria-label={`${label} (${count})`}>
      <Icon name={icon} />
      {count > 0 && <span class="unread" data-count={count} />}
    </a>
  );
}

function Trouble() {
  const lost = connection.lost.value ? "No connection to the server. Trying again…" : null;
  const givenUp = connection.givenUp.value;
  const text = givenUp ?? lost ?? account.trouble.value;
  if (text === null) return null;
  const dismiss = () => {
    account.trouble.value = null;
  };
  return (
    <div class="banner trouble" role="alert">
      <span>{text}</span>
      {(givenUp || !lost) && (
        <button type="button" class="small" onClick={givenUp ? () => location.reload() : dismiss}>
          {givenUp ? "Reload" : "Dismiss"}
        </button>
      )}
    </div>
  );
}
