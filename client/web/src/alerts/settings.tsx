// The switches for sounds and notifications.

import { Choice } from "../widgets/choice";
import { setSound, soundOn } from "./chime";
import { notifications, setNotifications } from "./notifications";

const SWITCH = [
  { value: true, label: "On" },
  { value: false, label: "Off" },
];
const UNAVAILABLE = {
  denied: "Your browser blocks this site's notifications. Its settings can allow them.",
  missing: "This browser cannot show this site's notifications. They need HTTPS and a computer.",
};

export function AlertSettings() {
  const state = notifications.value;
  return (
    <section class="card" aria-label="Alerts">
      <h2>Alerts</h2>
      <p class="quiet">
        While a tab of this site is open, it tells you when it is your turn, when your time runs low
        and when you are invited.
      </p>
      <Choice label="Sound" choices={SWITCH} value={soundOn.value} choose={setSound} />
      {state === "on" || state === "off" ? (
        <Choice
          label="Notifications"
          choices={SWITCH}
          value={state === "on"}
          choose={setNotifications}
        />
      ) : (
        <p class="quiet">{UNAVAILABLE[state]}</p>
      )}
    </section>
  );
}
