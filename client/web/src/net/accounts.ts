// Calls the HTTP API's paths for getting in, and for the caller's own account.
import type {
  AccountInfo,
  EraseAccount,
  FinishSignIn,
  Join,
  LinkInfo,
  NewReport,
  RegisterNewcomer,
  ResetPassword,
  Session,
  SignInOutcome,
  StartedSignIn,
  StartSignIn,
} from "../generated/protocol";
import { get, request, send, sendSecret, slow } from "./api";

export const checkLink = (secret: string) => sendSecret<LinkInfo>("links/check", { secret });
export const joinByLink = (body: Join) => sendSecret<Session>("links/join", body);
export const resetByLink = (body: ResetPassword) => sendSecret<Session>("links/reset", body);

export const startSignIn = (body: StartSignIn) => sendSecret<StartedSignIn>("oidc/start", body);
export const finishSignIn = (body: FinishSignIn) => sendSecret<SignInOutcome>("oidc/finish", body);
export const registerNewcomer = (body: RegisterNewcomer) =>
  sendSecret<Session>("oidc/register", body);

export const fetchAccount = () => get<AccountInfo>("account");
export const sendReport = (report: NewReport) => send("POST", "reports", report);

export async function fetchExport(): Promise<Blob> {
  return (await request("account/export", {}, slow("no-store"))).blob();
}

/** A guest has no password, and so may do this over any connection. */
export function eraseAccount(body: EraseAccount): Promise<void> {
  const path = "account/erase";
  return body.password === null ? send("POST", path, body) : sendSecret(path, body);
}
