import { context } from "esbuild";

import { SITE } from "./paths";

export interface Server {
  address: string;
  close: () => Promise<void>;
}

/** Serves dist/ to this computer alone: on the port given, or else on the first free one from 8000. */
export async function serve(port?: number): Promise<Server> {
  const server = await context({});
  const served = await server.serve({ servedir: SITE, host: "127.0.0.1", port });
  return { address: `http://127.0.0.1:${served.port}/`, close: () => server.dispose() };
}
