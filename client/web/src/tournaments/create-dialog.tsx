// The dialog that makes a tournament.
import { useState } from "preact/hooks";
import type { Game } from "../catalogue/game";
import { hosting } from "../catalogue/games";
import { NAME_CHARS, type OpenTo } from "../generated/protocol";
import { createTournament } from "../net/tournaments";
import { account } from "../state/client";
import { navigate, tournamentPath } from "../state/route";
import { Choice } from "../widgets/choice";
import { Dialog } from "../widgets/dialog";
import { Field, Form } from "../widgets/form";
import { LengthField, RareFields, StartField } from "./fields";
import { freshDraft, GameTerms, termsOf } from "./game-terms";
import { SYSTEMS } from "./rules";
import { constrained, type Format, specOf, type Terms } from "./spec";

const USUAL_HEAT = 8;
const SYSTEM_CHOICES = (["swiss", "round_robin", "arena", "gauntlet"] as const).map((value) => ({
  value,
  label: SYSTEMS[value].name,
}));
const ENTRANTS: { value: OpenTo; label: string }[] = [
  { value: "both", label: "People and bots" },
  { value: "people", label: "People" },
  { value: "bots", label: "Bots" },
];
const ACCESS = [
  { value: false, label: "Anyone" },
  { value: true, label: "Only with the code" },
];

export function CreateTournamentDialog({ game, close }: { game: Game; close(): void }) {
  const [draft, setDraft] = useState(() => freshDraft(game));
  const kind = account.player.value?.kind;
  return (
    <Dialog title="A new tournament" close={close}>
      {kind === "member" ? (
        <div class="tournament-form">
          <GameTerms draft={draft} change={setDraft} />
          <FormatForm game={draft.game} terms={termsOf(draft)} />
        </div>
      ) : (
        <div class="form">
          <p>Only members can make a tournament. Guests can enter one.</p>
          <a class="button primary" href="/account">
            Register or log in
          </a>
        </div>
      )}
    </Dialog>
  );
}

function FormatForm({ game, terms }: { game: Game; terms: Terms }) {
  const [chosen, setChosen] = useState<Partial<Format>>({});
  const choose = (change: Partial<Format>) => setChosen({ ...chosen, ...change });
  const { min = 2, max = 2 } = hosting(game.name)?.seating ?? {};
  const sizes = game.sizes.filter((size) => size >= Math.max(min, 2) && size <= max);
  const usual = game.crowd ? sizes.findLast((size) => size <= USUAL_HEAT) : sizes[0];
  const format = constrained({
    system: chosen.system ?? "swiss",
    seats: sizes.find((size) => size === chosen.seats) ?? usual ?? 2,
    openTo: game.botsOnly ? "bots" : (chosen.openTo ?? "both"),
    isPrivate: chosen.isPrivate ?? false,
  });
  const { system, seats, openTo, isPrivate } = format;
  const create = async (field: (name: string) => string) => {
    const { id, code } = await createTournament(specOf(terms, format, field));
    navigate(tournamentPath(id, code));
  };
  return (
    <Form verb="Create" submit={create}>
      <Field name="title" label="Title" maxLength={NAME_CHARS} autocomplete="off" />
      <Choice
        label="System"
        choices={SYSTEM_CHOICES}
        value={system}
        choose={(system) => choose({ system })}
      />
      <small class="quiet" aria-live="polite">
        {SYSTEMS[system].line}
      </small>
      <LengthField system={system} />
      {system !== "gauntlet" && sizes.length > 1 && (
        <Choice
          label="Players in a game (more than 2 make heats)"
          choices={sizes.map((value) => ({ value, label: String(value) }))}
          value={seats}
          choose={(seats) => choose({ seats })}
        />
      )}
      {system !== "gauntlet" && !game.botsOnly && (
        <Choice
          label="For"
          choices={ENTRANTS}
          value={openTo}
          choose={(openTo) => choose({ openTo })}
        />
      )}
      <Choice
        label="Who may enter and watch"
        choices={ACCESS}
        value={isPrivate}
        choose={(isPrivate) => choose({ isPrivate })}
      />
      <StartField atMs={null} />
      <RareFields {...format} />
    </Form>
  );
}
