import { render } from "preact";
import { App } from "./app";
import { startClient } from "./state/client";
import { startRouting } from "./state/route";
import { startTheme } from "./state/theme";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/site.css";
import "./styles/match.css";

startTheme();
startRouting();
startClient();
render(<App />, document.body);
