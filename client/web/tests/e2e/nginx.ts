// A real nginx on loopback, with the site that hosts are given.
import { once } from "node:events";
import { chmodSync, copyFileSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { vi } from "vitest";
import { type Programs, ROOT } from "./programs";

/** Only the name, the ports and the certificate's files differ from `deploy/nginx.conf`. */
export async function startNginx(
  programs: Programs,
  name: string,
  ports: { http: number; https: number; server: number },
): Promise<void> {
  const { folder } = programs;
  const { certificate, key } = programs.selfSigned(name, "localhost");
  copyFileSync(certificate, programs.roots);
  const site = readFileSync(join(ROOT, "deploy/nginx.conf"), "utf8")
    .replace(/\/etc\/\S+\/fullchain.pem/, certificate)
    .replace(/\/etc\/\S+\/privkey.pem/, key)
    .replaceAll("play.example.org", name)
    .replace("127.0.0.1:7420", `127.0.0.1:${ports.server}`)
    .replace(/listen (\[::\]:)?(80|443)/g, (_, ipv6, port) => {
      return `listen ${ipv6 ? "[::1]" : "127.0.0.1"}:${port === "80" ? ports.http : ports.https}`;
    });
  const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const paths = buffers.map((it) => `${it}_temp_path ${it};`).join("\n");
  const config = `daemon off; pid nginx.pid; events {} http { access_log off; ${paths}\n${site}}`;
  programs.write("nginx.conf", config);
  // Under root, its workers run as nobody.
  chmodSync(folder, 0o711);
  const nginx = programs.start("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  const knock = async () => {
    const socket = connect(ports.https, "127.0.0.1");
    await once(socket, "connect").catch(() => Promise.reject(new Error(`nginx: ${nginx.log}`)));
    socket.destroy();
  };
  await vi.waitFor(knock, 20_000);
}
