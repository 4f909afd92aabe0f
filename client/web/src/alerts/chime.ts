// Plays the site's short sounds, unless the player has switched them off.

import { signal } from "@preact/signals";
import { Stored } from "../state/stored";

/** Notes in hertz. */
const TUNES = { turn: [660, 880], invitation: [523, 659, 784], hurry: [880, 880, 880] };
const NOTE_S = 0.12;

export type Tune = keyof typeof TUNES;

const choice = new Stored("sound");
export const soundOn = signal(choice.get() !== "off");
choice.watch(() => {
  soundOn.value = choice.get() !== "off";
});
let audio: AudioContext | undefined;

export function setSound(on: boolean): void {
  choice.set(on ? null : "off");
  soundOn.value = on;
  chime("turn");
}

export function chime(tune: Tune): void {
  // A browser keeps a page silent until it has been clicked, and would then play all at once.
  if (!soundOn.peek() || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [place, frequency] of TUNES[tune].entries()) {
    const startS = audio.currentTime + place * NOTE_S;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, startS).exponentialRampToValueAtTime(0.001, startS + 0.3);
    note.connect(volume).connect(audio.destination);
    note.start(startS);
    note.stop(startS + 0.3);
  }
}
