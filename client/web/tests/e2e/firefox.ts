import type { Browser } from "playwright-core";
// Later releases send `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
import { firefox } from "playwright-for-firefox";
import { findProgram } from "./chromium";

/** Starts the system's own Firefox, driven over WebDriver BiDi. */
export async function launchFirefox(): Promise<Browser> {
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    // With no display, WebGL comes from Mesa's software renderer.
    env: { ...process.env, MOZ_WEBGL_FORCE_EGL: "1", EGL_PLATFORM: "surfaceless" },
    firefoxUserPrefs: {
      "webgl.force-enabled": true,
      "ui.prefersReducedMotion": 1,
      // The server is reached by its address, and Firefox's own services not at all.
      "network.dns.disabled": true,
    },
  });
  return browser as unknown as Browser;
}
