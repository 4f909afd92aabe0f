// Runs the programs around a server, and reads their logs.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../../..");
const BINARY = process.env.BASTIDE ?? join(ROOT, "target/debug/bastide");
const PATIENCE_MS = 60_000;

export class Program {
  /** All that it has written, to either stream. */
  log = "";
  private readonly child: ChildProcess;
  private readonly ended: Promise<number | null>;

  constructor(file: string, words: string[], variables: NodeJS.ProcessEnv) {
    const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin`, ...variables };
    this.child = spawn(file, words, { env, stdio: ["ignore", "pipe", "pipe"] });
    const note = (text: unknown) => {
      this.log += text;
      this.child.emit("logged");
    };
    this.child.on("error", note);
    this.child.stdout?.on("data", note);
    this.child.stderr?.on("data", note);
    this.ended = new Promise((ended) => this.child.once("close", ended));
  }

  /** Waits until its log has this, and gives the match. */
  logs(pattern: RegExp): Promise<RegExpExecArray> {
    return new Promise((found, failed) => {
      const fail = () => failed(new Error(`${pattern} is not in this log:\n${this.log}`));
      const timer = setTimeout(fail, PATIENCE_MS).unref();
      const look = () => {
        const match = pattern.exec(this.log);
        if (!match) return;
        clearTimeout(timer);
        this.child.off("logged", look);
        found(match);
      };
      this.child.on("logged", look);
      this.ended.then(fail);
      look();
    });
  }

  /** Waits for its end, and gives its log. */
  async succeeds(): Promise<string> {
    if ((await this.ended) !== 0) throw new Error(`it failed:\n${this.log}`);
    return this.log;
  }

  signal(name: NodeJS.Signals): void {
    this.child.kill(name);
  }

  async stop(): Promise<void> {
    this.signal("SIGTERM");
    this.signal("SIGCONT");
    await this.ended;
  }
}

/** Programs that end together, and a folder for their files. */
export class Programs {
  readonly folder = mkdtempSync(join(tmpdir(), "bastide-e2e-"));
  /** The file of the only authorities that `bastide` trusts. */
  readonly roots = join(this.folder, "roots.pem");
  private readonly started: Program[] = [];

  /** Gives the file's path. */
  write(name: string, text: string): string {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  start(file: string, words: string[], variables: NodeJS.ProcessEnv = {}): Program {
    const program = new Program(file, words, variables);
    this.started.push(program);
    return program;
  }

  /** Runs `bastide` as on a machine of its own, whose data is in the folder of this name. */
  bastide(machine: string, ...words: string[]): Program {
    const variables = {
      SSL_CERT_FILE: this.roots,
      SSL_CERT_DIR: undefined,
      DATABASE_URL: undefined,
    };
    return this.start(BINARY, [...words, "--data", join(this.folder, machine)], variables);
  }

  /** Puts a bot online that takes challenges. */
  async bot(name: string, [game, model]: [string, string], ...flags: string[]): Promise<Program> {
    const bot = this.bastide(
      name,
      "bot",
      game,
      "--model",
      model,
      "--name",
      name,
      "--no-queue",
      ...flags,
    );
    await bot.logs(/ is online at /);
    return bot;
  }

  /** Makes a certificate that is its own authority, and gives the files. */
  selfSigned(...names: string[]): { certificate: string; key: string } {
    const [certificate, key] = [join(this.folder, "own.pem"), join(this.folder, "own.key")];
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
    const extensions = [`subjectAltName=DNS:${names.join(",DNS:")}`, "basicConstraints=CA:FALSE"];
    const flags = [
      ...extensions.flatMap((it) => ["-addext", it]),
      "-out",
      certificate,
      "-keyout",
      key,
    ];
    execFileSync("openssl", [...request.split(" "), ...flags], { stdio: "pipe" });
    return { certificate, key };
  }

  async stop(): Promise<void> {
    for (const program of this.started.splice(0).reverse()) await program.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

const given = new Set<number>();

/** For TCP and UDP. It is below those that the system hands out, so that no client takes it. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(10_000, 30_000);
    if (given.has(port)) continue;
    given.add(port);
    const probes = [
      createServer().listen(port, "127.0.0.1"),
      createSocket("udp4").bind(port, "127.0.0.1"),
    ];
    const outcomes = await Promise.allSettled(probes.map((probe) => once(probe, "listening")));
    await Promise.all(
      probes.map((probe) => new Promise((closed) => probe.close(() => closed(null)))),
    );
    if (outcomes.every(({ status }) => status === "fulfilled")) return port;
  }
}
