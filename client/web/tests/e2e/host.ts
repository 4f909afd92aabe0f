import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const BINARY =
  process.env.BASTIDE ?? resolve(import.meta.dirname, "../../../../target/debug/bastide");
const WEB = process.env.BASTIDE_WEB ? ["--web", process.env.BASTIDE_WEB] : [];
/** A developer's own database must not be the one that these tests fill. */
const ENVIRONMENT = { ...process.env, DATABASE_URL: undefined };

/** A real server on loopback with a data folder of its own, and the programs run beside it. */
export class Host {
  origin: string;
  private readonly data = mkdtempSync(join(tmpdir(), "bastide-e2e-"));
  private readonly config = join(this.data, "config.toml");
  private server: ChildProcess | undefined;
  private readonly bots: ChildProcess[] = [];

  /** `settings` is the text of the server's configuration file. */
  constructor(settings: string, loopback = "127.0.0.1") {
    this.origin = `http://${loopback}:0`;
    writeFileSync(this.config, settings);
  }

  /** Starts on a free port, and after that on the same one. */
  async start(...flags: string[]): Promise<void> {
    const { child, complaints } = this.launch([
      "serve",
      "--listen",
      this.address,
      "--config",
      this.config,
      ...WEB,
      ...flags,
    ]);
    this.server = child;
    const printed = await new Promise<string>((listening, failed) => {
      createInterface(child.stdout).once("line", listening);
      child.once("error", failed);
      child.once("exit", () => failed(new Error(`the server ended: ${complaints.join("")}`)));
    });
    this.origin = `http://${new URL(this.origin).hostname}:${new URL(printed).port}`;
  }

  /** Ends the server as a host would. */
  async retire(): Promise<void> {
    if (this.server?.kill("SIGTERM")) await once(this.server, "exit");
  }

  /** Ends the server without warning. */
  async crash(): Promise<void> {
    await end(this.server);
  }

  startBot(name: string, ...more: string[]): void {
    const command = ["bot", "carcassonne", "--model", "random", "--name", name, "--no-queue"];
    this.bots.push(this.launch([...command, "--server", this.address, ...more]).child);
  }

  /** Has bots play a match here, as `bastide match` with these words would. */
  startMatch(...words: string[]): void {
    this.bots.push(this.launch(["match", ...words, "--server", this.address]).child);
  }

  /** The same, and waits for its end. */
  async playMatch(...words: string[]): Promise<void> {
    await this.run("match", ...words, "--server", this.address);
  }

  /** Gives what it prints: the password, if it had to make the member. */
  grantAdmin(name: string): Promise<string> {
    return this.run("admin", "grant", name);
  }

  /** Gives the path of a new invitation link. */
  async invite(): Promise<string> {
    return String(/\/join#\S+/.exec(await this.run("admin", "invite")));
  }

  /** Gives a query's rows as the command line prints them. */
  csv(query: string): Promise<string> {
    return this.run("sql", query, "--format", "csv");
  }

  /** Gives the file. */
  async backUp(): Promise<string> {
    const file = join(this.data, `${randomUUID()}.backup`);
    await this.run("backup", file);
    return file;
  }

  /** Ends the server and puts a backup in place of its database. */
  async restore(backup: string): Promise<void> {
    await this.crash();
    for (const name of readdirSync(this.data)) {
      if (name.startsWith("bastide.db")) rmSync(join(this.data, name));
    }
    await this.run("restore", backup);
  }

  async stop(): Promise<void> {
    await Promise.all([this.server, ...this.bots].map(end));
    rmSync(this.data, { recursive: true, force: true });
  }

  private get address(): string {
    return new URL(this.origin).host;
  }

  private async run(...command: string[]): Promise<string> {
    const words = [...command, "--data", this.data, "--config", this.config];
    return (await promisify(execFile)(BINARY, words, { env: ENVIRONMENT })).stdout;
  }

  private launch(command: string[]) {
    const child = spawn(BINARY, [...command, "--data", this.data], { env: ENVIRONMENT });
    const complaints: string[] = [];
    child.stderr.on("data", (chunk) => complaints.push(String(chunk)));
    return { child, complaints };
  }
}

async function end(child: ChildProcess | undefined): Promise<void> {
  if (child?.kill("SIGKILL")) await once(child, "exit");
}
