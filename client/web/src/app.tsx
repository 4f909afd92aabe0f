// The root component: the header, and the page that the address names.
import { Header } from "./header";
import { AccountPage } from "./pages/account";
import { AdminPage } from "./pages/admin";
import { ChartsPage } from "./pages/charts";
import { FriendsPage } from "./pages/friends";
import { GamesPage } from "./pages/games";
import { InboxPage } from "./pages/inbox";
import { InsightsPage } from "./pages/insights";
import { JoinPage } from "./pages/join";
import { LeaderboardPage } from "./pages/leaderboard";
import { LobbyPage } from "./pages/lobby";
import { MatchPage } from "./pages/match";
import { ProfilePage } from "./pages/profile";
import { ProjectorPage } from "./pages/projector";
import { ResetPage } from "./pages/reset";
import { SignInPage } from "./pages/sign-in";
import { SignedInPage } from "./pages/signed-in";
import { TournamentPage } from "./pages/tournament";
import { TournamentsPage } from "./pages/tournaments";
import { access, server } from "./state/client";
import { route } from "./state/route";
import { ErrorPage } from "./widgets/error-page";
import { PendingPage } from "./widgets/loading";
import { Toasts } from "./widgets/toasts";

export function App() {
  const isBare = route.value.page === "projector" && access.value !== "denied";
  return (
    <>
      {!isBare && <Header />}
      <Page />
      <Toasts />
    </>
  );
}

function Page() {
  const here = route.value;
  if (server.value === null) return <PendingPage />;
  // These are the ways in, which an outsider may see.
  if (here.page === "join") return <JoinPage key={here.secret} secret={here.secret} />;
  if (here.page === "reset") return <ResetPage key={here.secret} secret={here.secret} />;
  if (here.page === "signed-in") return <SignedInPage />;
  if (access.value === "unknown") return <PendingPage />;
  if (access.value === "denied") return <SignInPage />;
  switch (here.page) {
    case "lobby":
      return <LobbyPage />;
    case "match":
      return <MatchPage key={here.id} id={here.id} code={here.code} />;
    case "profile":
      return <ProfilePage key={here.id} id={here.id} />;
    case "leaderboard":
      return <LeaderboardPage />;
    case "tournaments":
      return <TournamentsPage />;
    case "tournament":
      return <TournamentPage key={here.id} id={here.id} code={here.code} />;
    case "projector":
      return <ProjectorPage key={here.id} id={here.id} code={here.code} />;
    case "insights":
      return <InsightsPage game={here.game} player={here.player} />;
    case "charts":
      return <ChartsPage route={here} />;
    case "account":
      return <AccountPage />;
    case "inbox":
      return <InboxPage />;
    case "games":
      return <GamesPage />;
    case "friends":
      return <FriendsPage />;
    case "admin":
      return <AdminPage route={here} />;
    case "unknown":
      return <ErrorPage title="No such page">The address may be mistyped or cut short.</ErrorPage>;
  }
}
