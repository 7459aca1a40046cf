/** The status with which the box host reports that the file system refused a call. */
export const FILE_ERROR_STATUS = 422;

/** The box host's "no" to a file call. */
export class HostFileError extends Error {}

/** The calls that `Sandbox` makes on `ctx.container`, forwarded to the box host. */
export class HostedContainer {
  readonly images: { sandbox: string };
  running = false;
  readonly #host: Pick<Fetcher, "fetch">;
  readonly #id: string;
  #connected = false;
  #started: Promise<unknown> = Promise.resolve();

  constructor(host: Pick<Fetcher, "fetch">, id: string, image = "this machine") {
    this.images = { sandbox: image };
    this.#host = host;
    this.#id = id;
  }

  /** Learns whether a box outlived the previous instance of its Durable Object. */
  async refresh(): Promise<void> {
    this.running = await (await this.call("GET", "running")).json();
  }

  start(): void {
    this.running = true;
    this.#started = this.call("POST", "start");
  }

  async exec(argv: string[], { cwd = "/", env = {} }: ContainerExecOptions): Promise<Pick<ExecProcess, "exitCode">> {
    const command = { argv, cwd, env, cutOff: !this.#connected };
    const number = await (await this.call("POST", "exec", JSON.stringify(command))).json<number>();
    return { exitCode: this.call("GET", `exit/${number}`).then((response) => response.json<number>()) };
  }

  async destroy(): Promise<void> {
    await this.call("POST", "destroy");
    this.running = false;
  }

  /** A local box lives until it is destroyed or its host ends. */
  async setInactivityTimeout(): Promise<void> {
    await this.#started;
  }

  /** The gateway is the only route that the host knows. */
  async interceptOutboundHttp(): Promise<void> {
    this.#connected = true;
    await this.#started;
  }

  async call(method: string, path: string, body?: BodyInit): Promise<Response> {
    await this.#started;
    const query = new URLSearchParams({ box: this.#id }).toString();
    const response = await this.#host.fetch(`http://box-host/${path}?${query}`, { method, body });
    if (response.ok) return response;
    const message = await response.text();
    throw response.status === FILE_ERROR_STATUS ? new HostFileError(message) : new Error(message);
  }
}
