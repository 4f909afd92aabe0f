// The forms to rename, register, log in and change a password.
import { MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS, NAME_CHARS } from "../generated/protocol";
import { account, connection } from "../state/client";
import { Field, Form, InlineField } from "../widgets/form";
import { announce } from "../widgets/toasts";
import { ProviderButton } from "./provider";

export function Rename({ name }: { name: string }) {
  return (
    <Form verb="Rename" inline submit={(field) => account.rename(field("name"))}>
      <InlineField name="name" label="Your name" defaultValue={name} maxLength={NAME_CHARS} />
    </Form>
  );
}

export function Register({ open, guest }: { open: boolean; guest: boolean }) {
  return (
    <section class="card">
      <h2>Register</h2>
      {open ? (
        <>
          <p class="quiet">
            {guest ? "Keep your history, play from anywhere" : "Play from anywhere"} and run bots of
            your own.
          </p>
          <Form verb="Register" submit={(field) => account.register(field("name"), field("new"))}>
            <Name />
            <NewPassword label="Password" />
          </Form>
        </>
      ) : (
        <p class="quiet">The host has closed registration.</p>
      )}
    </section>
  );
}

export function LogIn({ guest }: { guest: boolean }) {
  return (
    <section class="card">
      <h2>Log in</h2>
      <p class="quiet">
        If you have registered before.
        {guest && " This guest's matches stay behind, and are yours again when you log out."}
      </p>
      <Form verb="Log in" submit={(field) => account.logIn(field("name"), field("password"))}>
        <Name />
        <Password label="Password" />
      </Form>
      <ProviderButton />
      <small class="quiet">Forgotten your password? An admin can give you a reset link.</small>
    </section>
  );
}

export function ChangePassword() {
  const change = async (field: (name: string) => string) => {
    await connection.ask({ change_password: { old: field("password"), new: field("new") } });
    announce("The password is changed.");
  };
  return (
    <section class="card">
      <h2>Password</h2>
      <p class="quiet">Changing it logs you out everywhere else.</p>
      <Form verb="Change the password" submit={change}>
        <Password label="Current password" />
        <NewPassword label="New password" />
      </Form>
    </section>
  );
}

export function Name({ suggested }: { suggested?: string }) {
  return (
    <Field
      label="Name"
      name="name"
      defaultValue={suggested}
      autocomplete="username"
      maxLength={NAME_CHARS}
    />
  );
}

export function Password({ label }: { label: string }) {
  return <Field secret label={label} name="password" autocomplete="current-password" />;
}

export function NewPassword({ label }: { label: string }) {
  return (
    <Field
      secret
      label={`${label} (${MIN_PASSWORD_CHARS} characters or more)`}
      name="new"
      autocomplete="new-password"
      minLength={MIN_PASSWORD_CHARS}
      maxLength={MAX_PASSWORD_CHARS}
    />
  );
}
