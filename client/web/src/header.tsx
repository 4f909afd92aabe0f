// The site's navigation bar, and the banners below it.
import { RevocationBanner, WhoseTokenBanner } from "./account/banners";
import { InvitationBanner } from "./lobby/invitation-banner";
import { QueueBanner } from "./lobby/queue-banner";
import { account, connection, inbox, queue } from "./state/client";
import { route } from "./state/route";
import { dark, toggleTheme } from "./state/theme";
import { Icon, IconButton } from "./widgets/icon";
import { PlayerName } from "./widgets/player-name";

export function Header() {
  const player = account.player.value;
  const letters = inbox.letters.value.length;
  const current = (page: string) => (route.value.page === page ? "page" : undefined);
  return (
    <header class="site">
      <nav>
        <a class="brand" href="/" aria-label="Bastide">
          <img src="/favicon.svg" alt="" />
          <span>Bastide</span>
        </a>
        <a href="/" aria-current={current("lobby")}>
          Play
        </a>
        <a href="/leaderboard" aria-current={current("leaderboard")}>
          Leaderboard
        </a>
        <a href="/insights" aria-current={current("insights")}>
          Insights
        </a>
        <span class="grow" />
        <IconButton
          icon={dark.value ? "sun" : "moon"}
          label={dark.value ? "Light colours" : "Dark colours"}
          onClick={toggleTheme}
        />
        <a class="icon-button" href="/inbox" title="Inbox" aria-label={`Inbox (${letters})`}>
          <Icon name="letter" />
          {letters > 0 && <span class="unread">{letters}</span>}
        </a>
        <a class="me" href="/account" title="Account" aria-current={current("account")}>
          {player ? <PlayerName player={player} /> : connection.link.value && "Log in"}
        </a>
      </nav>
      <Trouble />
      <WhoseTokenBanner />
      <RevocationBanner />
      {route.value.page !== "match" && route.value.page !== "inbox" && <InvitationBanner />}
      {queue.wait.value && <QueueBanner {...queue.wait.value} />}
    </header>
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
