// The fields of an import. Those that the importer has not asked for are folded away.
import { titled } from "../catalogue/game";
import type { ImportSetting } from "../generated/protocol";
import type { Import } from "./import";

export function ImportSettings({ settings, state }: { settings: ImportSetting[]; state: Import }) {
  const isShown = ({ key }: ImportSetting) =>
    settings.length === 1 || state.asked.value.includes(key);
  const fields = (some: ImportSetting[]) => (
    <div class="import-settings">
      {some.map((setting) => (
        <SettingField key={setting.key} setting={setting} state={state} />
      ))}
    </div>
  );
  const others = settings.filter((setting) => !isShown(setting));
  return (
    <>
      {fields(settings.filter(isShown))}
      {others.length > 0 && (
        <details>
          <summary>More settings</summary>
          {fields(others)}
        </details>
      )}
    </>
  );
}

function SettingField({ setting, state }: { setting: ImportSetting; state: Import }) {
  const { key, label, hint, choices } = setting;
  const id = `import-${key}`;
  const control = {
    id,
    "aria-describedby": `${id}-hint`,
    value: state.settings.value[key] ?? "",
    onInput: (event: { currentTarget: { value: string } }) =>
      state.set(key, event.currentTarget.value),
  };
  return (
    <div class="field">
      <span>
        <label for={id}>{label}</label>
      </span>
      {choices.length > 0 ? (
        <select {...control}>
          <option value="">Default</option>
          {choices.map((value) => (
            <option key={value} value={value}>
              {titled(value).label}
            </option>
          ))}
        </select>
      ) : (
        <input type="text" autocomplete="off" spellcheck={false} {...control} />
      )}
      <small id={`${id}-hint`} class="quiet">
        {hint}
      </small>
    </div>
  );
}
