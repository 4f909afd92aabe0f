import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";

const PHONE = { width: 390, height: 800 };

/** One person at one page. */
export class Visitor {
  /** What went wrong out of sight. */
  readonly faults: string[] = [];
  /** Console errors that the test brings about on purpose. */
  excused: RegExp | null = null;
  /** The origins of other nodes, which it may ask too. */
  readonly others: string[] = [];

  constructor(
    readonly page: Page,
    origin: string,
  ) {
    const check = (url: string) => {
      const hosts = [origin, ...this.others].map((it) => new URL(it).host);
      if (!hosts.includes(new URL(url).host)) this.faults.push(`a request for ${url}`);
    };
    page.on("request", (request) => check(request.url()));
    page.on("websocket", (socket) => check(socket.url()));
    page.on("pageerror", (error) => this.faults.push(String(error.stack)));
    page.on("dialog", (dialog) => {
      this.faults.push(`an alert: ${dialog.message()}`);
      dialog.dismiss();
    });
    page.on("console", (message) => {
      const text = message.text();
      if (message.type() === "error" && !this.excused?.test(text)) this.faults.push(text);
    });
  }

  /** The token with which the page would sign in. */
  token(): Promise<string | null> {
    return this.page.evaluate(() => localStorage.getItem("bastide.token"));
  }

  async open(path: string): Promise<void> {
    await this.page.goto(path);
    await this.page.locator(".me", { hasText: /./ }).waitFor();
  }

  get ownName(): Locator {
    return this.page.locator(".me .name");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  link(name: string | RegExp): Locator {
    return this.page.getByRole("link", { name, exact: true });
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name });
  }

  async sees(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).first().waitFor();
  }

  /** Fills the form whose button says `verb`, by its fields' names, and sends it. */
  async submit(verb: string, fields: Record<string, string>): Promise<void> {
    const form = this.page.getByRole("form", { name: verb });
    for (const [name, text] of Object.entries(fields))
      await form.locator(`[name=${name}]`).fill(text);
    await form.getByRole("button", { name: verb }).click();
  }

  /** Presses a button that asks first, and says yes. */
  async insist(name: string): Promise<void> {
    await this.button(name).click();
    await this.page.getByRole("dialog").getByRole("button", { name }).click();
  }

  async rename(name: string): Promise<void> {
    await this.page.locator(".me").click();
    await this.submit("Rename", { name });
    await this.ownName.getByText(name).waitFor();
  }

  async register(name: string, password: string): Promise<void> {
    await this.page.locator(".me").click();
    await this.submit("Register", { name, new: password });
    await this.button("Log out").waitFor();
  }

  async profilePath(): Promise<string> {
    await this.page.locator(".me").click();
    return String(await this.link("Your profile and history").getAttribute("href"));
  }

  /** Keeps a picture, and one as on a phone, if SCREENSHOTS names a folder. */
  async shoot(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name}.png`) });
    const size = this.page.viewportSize();
    await this.page.setViewportSize(PHONE);
    await this.page.screenshot({ path: join(folder, `${name}-phone.png`), fullPage: true });
    if (size) await this.page.setViewportSize(size);
  }

  transport(): Promise<string | null> {
    return this.page.locator("[data-transport]").getAttribute("data-transport");
  }
}
