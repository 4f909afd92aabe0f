import { createSign, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import OidcProvider, { type JWK } from "oidc-provider";

const CLIENT = { client_id: "bastide", client_secret: "a secret of the provider and the server" };
const LIFETIME_S = 600;
const LOG_IN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
  <form><input name="user" aria-label="User"><button>Continue</button>
  <button name="decline" value="yes">Decline</button></form>`;

/** A real OpenID provider on loopback, at which anyone is whoever they say. */
export class Provider {
  /** Claims that replace the true ones in the ID tokens that it signs. */
  wrongClaims: Record<string, string> = {};
  private readonly http = createServer();
  private readonly key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;

  /** It has an address from now on, which the server's settings need. */
  static async listen(): Promise<Provider> {
    const provider = new Provider();
    await once(provider.http.listen(0, "127.0.0.1"), "listening");
    return provider;
  }

  get issuer(): string {
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
  }

  settings(name: string, admitsAll: boolean): string {
    const values = { issuer: this.issuer, ...CLIENT, name, admits_all: admitsAll };
    const lines = Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return `[oidc]\n${lines.join("\n")}\n`;
  }

  /** Begins to answer, for the site at `origin`. */
  serve(origin: string): void {
    const kinds = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"];
    const oidc = new OidcProvider(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${origin}/signed-in`] }],
      jwks: { keys: [this.key.export({ format: "jwk" }) as JWK] },
      cookies: { keys: ["for tests"] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      ttl: Object.fromEntries(kinds.map((kind) => [kind, LIFETIME_S])),
      claims: { openid: ["sub"], profile: ["preferred_username"] },
      conformIdTokenClaims: false,
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, preferred_username: sub }),
      }),
    });
    oidc.use(async (context, next) => {
      await next();
      const body = context.body as { id_token?: string } | undefined;
      if (body?.id_token && Object.keys(this.wrongClaims).length > 0)
        body.id_token = this.withWrongClaims(body.id_token);
    });
    const answer = oidc.callback();
    this.http.on("request", (request, response) =>
      request.url?.startsWith("/interaction/")
        ? interact(oidc, request, response)
        : answer(request, response),
    );
  }

  stop(): void {
    this.http.close().closeAllConnections();
  }

  private withWrongClaims(token: string): string {
    const [header, payload = ""] = token.split(".");
    const claims = JSON.parse(Buffer.from(payload, "base64url").toString());
    const changed = Buffer.from(JSON.stringify({ ...claims, ...this.wrongClaims }));
    const signed = `${header}.${changed.toString("base64url")}`;
    return `${signed}.${createSign("RSA-SHA256").update(signed).sign(this.key, "base64url")}`;
  }
}

/** In place of the package's own pages, which load a font from the internet. */
async function interact(oidc: OidcProvider, request: IncomingMessage, response: ServerResponse) {
  const query = new URL(String(request.url), oidc.issuer).searchParams;
  const accountId = query.get("user");
  if (accountId === null) return response.setHeader("Content-Type", "text/html").end(LOG_IN_PAGE);
  if (query.has("decline"))
    return oidc.interactionFinished(request, response, { error: "access_denied" });
  const { params } = await oidc.interactionDetails(request, response);
  const grant = new oidc.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope(String(params.scope));
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return oidc.interactionFinished(request, response, result);
}
