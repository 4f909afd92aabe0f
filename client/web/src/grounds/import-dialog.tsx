// The dialog that turns files into a preview of a track or map, and saves it under a name.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import {
  type ImportForm,
  type ImportReport,
  NAME_CHARS,
  type SavedScenery,
} from "../generated/protocol";
import { explain } from "../net/refusal";
import { account } from "../state/client";
import { Choice } from "../widgets/choice";
import { Dialog } from "../widgets/dialog";
import { IconButton } from "../widgets/icon";
import { Import } from "./import";
import { ImportSettings } from "./import-settings";

const AUDIENCES = [
  { value: false, label: "Only me" },
  { value: true, label: "Everyone" },
];

interface Props {
  game: string;
  noun: string;
  form: ImportForm;
  /** All that have been offered, the latest last. */
  offered: File[];
  offer(files: File[]): void;
  saved(scenery: SavedScenery): void;
  close(): void;
}

export function ImportDialog({ game, noun, form, offered, offer, saved, close }: Props) {
  const [state] = useState(() => new Import(game, form));
  const [shared, setShared] = useState(false);
  const files = useMemo(() => current(offered, form.most_files), [offered, form.most_files]);
  useEffect(() => {
    state.preview(files);
    return () => state.reset();
  }, [state, files]);
  const [report, problem, busy] = [state.report.value, state.problem.value, state.busy.value];
  const answer = useRef<HTMLDivElement>(null);
  // The button may be a long list of settings below it.
  useEffect(() => {
    if (report || problem) answer.current?.scrollIntoView({ block: "nearest" });
  }, [report, problem]);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (!report) return state.preview(files);
    const scenery = await state.save(files, shared);
    if (scenery) saved(scenery);
  };
  return (
    <Dialog title={`Add a ${noun}`} close={close}>
      <form class="form import" onSubmit={submit}>
        <Files hint={form.files} many={form.most_files > 1} files={files} change={offer} />
        <div ref={answer} aria-live="polite">
          {report && <Preview report={report} noun={noun} />}
          {busy && <p class="quiet pending">Importing…</p>}
          {problem && (
            <p class="problem user-text" role="alert">
              {problem}
            </p>
          )}
        </div>
        {files.length > 0 && <ImportSettings settings={form.settings} state={state} />}
        {report && (
          <label class="field">
            <span>Name</span>
            <input
              required
              dir="auto"
              maxLength={NAME_CHARS}
              value={state.name.value ?? report.name}
              onInput={({ currentTarget }) => {
                state.name.value = currentTarget.value;
              }}
            />
          </label>
        )}
        {report && account.admin.value && (
          <Choice label="List it for" choices={AUDIENCES} value={shared} choose={setShared} />
        )}
        {files.length > 0 && (
          <button type="submit" class="primary" disabled={busy}>
            {report ? "Save" : "Preview"}
          </button>
        )}
      </form>
    </Dialog>
  );
}

/**
 * A file too many takes the place of an earlier one of its type. If there is none, the importer says
 * that one must go, and the user chooses which.
 */
function current(offered: File[], most: number): File[] {
  if (most === 1 || offered.length <= most) return offered.slice(-most);
  const type = ({ name }: File) => name.split(".").at(-1)?.toLowerCase();
  return offered.filter((file) => file === offered.findLast((it) => type(it) === type(file)));
}

interface FilesProps {
  hint: string;
  many: boolean;
  files: File[];
  change(files: File[]): void;
}

function Files({ hint, many, files, change }: FilesProps) {
  return (
    <div class="import-files">
      {files.length === 0 && <p class="quiet">{hint}</p>}
      <ul class="rows">
        {files.map((file) => (
          <li key={file}>
            <bdi class="user-text">{file.name}</bdi>
            <IconButton
              icon="close"
              label={`Remove ${file.name}`}
              onClick={() => change(files.filter((other) => other !== file))}
            />
          </li>
        ))}
      </ul>
      <label class="button">
        {many ? "Choose files, or drop them here" : "Choose a file, or drop it here"}
        <input
          type="file"
          multiple={many}
          onChange={({ currentTarget }) => {
            change([...files, ...(currentTarget.files ?? [])]);
            currentTarget.value = "";
          }}
        />
      </label>
    </div>
  );
}

function Preview({ report, noun }: { report: ImportReport; noun: string }) {
  return (
    <figure class="import-preview">
      <img src={report.preview} alt={`The ${noun} from above`} />
      <figcaption>
        <p class="user-text">{explain(report.summary)}</p>
        <ul class="quiet">
          {report.notes.map((note) => (
            <li key={note}>{explain(note)}</li>
          ))}
        </ul>
      </figcaption>
    </figure>
  );
}
