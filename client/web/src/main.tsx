// The entry point: registers the games' folders, connects, and renders the app.
import { render } from "preact";
import { startAlerts } from "./alerts/watcher";
import { App } from "./app";
import type { Game } from "./catalogue/game";
import { registered } from "./catalogue/games";
import { startClient } from "./state/client";
import { startRouting } from "./state/route";
import { startTheme } from "./state/theme";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/site.css";
import "./styles/page-tabs.css";
import "./styles/match.css";

registered.value = Object.values(
  import.meta.glob<Game>("./games/*/game.ts", { eager: true, import: "default" }),
);
startTheme();
startRouting();
startClient();
startAlerts();
render(<App />, document.body);
