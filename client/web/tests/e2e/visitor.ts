import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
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

  /**
   * Fails the test on any serious fault of accessibility. If SCREENSHOTS names a folder, it keeps a
   * picture there, and then does both again as on a phone.
   */
  async shoot(name: string): Promise<void> {
    await this.audit(name);
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name}.png`) });
    const size = this.page.viewportSize();
    await this.page.setViewportSize(PHONE);
    await this.page.screenshot({ path: join(folder, `${name}-phone.png`), fullPage: true });
    await this.audit(`${name} on a phone`);
    if (size) await this.page.setViewportSize(size);
  }

  private async audit(name: string): Promise<void> {
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate<axe.AxeResults>(
      "axe.run({ resultTypes: ['violations'] })",
    );
    for (const { id, impact, nodes } of violations) {
      const where = nodes.map(({ target, failureSummary }) => `${target}: ${failureSummary}`);
      if (impact === "serious" || impact === "critical")
        this.faults.push(`axe on ${name}: ${id} at ${where.slice(0, 3).join("; ")}`);
    }
  }

  transport(): Promise<string | null> {
    return this.page.locator("[data-transport]").getAttribute("data-transport");
  }
}
