// The page's side of a worker.

import type { Commands, Files, Progress, Project, Reply } from "./protocol";

/** Progress is passed on at this pace, so work that ends sooner shows none. */
const PROGRESS_MILLISECONDS = 120;
const NO_PROJECT: Project = { source: "", files: {} };

/** Compiled once and shared, which makes a new worker cheap. */
const compiled = WebAssembly.compileStreaming(fetch("csp.wasm"));

/** The build puts `worker.ts` here, so that a new worker needs no network. */
declare const WORKER_SOURCE: string;
const script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** The outcome of a request that was cut short. */
export class Stopped extends Error {}

interface Request {
  resolve: (result: unknown) => void;
  reject: (reason: Error) => void;
  onProgress?: (progress: Progress) => void;
  progress?: Progress;
}

/** Answers requests in order. It stops by ending its worker, which works whatever the worker is doing. */
export class Engine {
  #worker?: Worker;
  #sentFiles?: Files;
  #requests: Request[] = [];
  #progressTimer?: number;

  constructor(private readonly project: () => Project = () => NO_PROJECT) {}

  ask<Kind extends keyof Commands>(
    kind: Kind,
    details: Commands[Kind][0],
    onProgress?: (progress: Progress) => void,
  ): Promise<Commands[Kind][1]> {
    const { source, files } = this.project();
    // Files may be large, so a worker is sent each version once.
    const request = { source, files: files === this.#sentFiles ? null : files, command: { kind, ...details } };
    const answer = new Promise((resolve, reject) => this.#requests.push({ resolve, reject, onProgress }));
    this.#worker ??= this.#start();
    this.#sentFiles = files;
    this.#send(this.#worker, JSON.stringify(request, wellFormed));
    return answer as Promise<Commands[Kind][1]>;
  }

  /** Fails every open request with `Stopped`, after its last progress. */
  stop(): void {
    if (this.#requests.length === 0) return;
    this.#passOnProgress();
    this.#end(new Stopped());
  }

  #start(): Worker {
    const worker = new Worker(script);
    worker.onmessage = ({ data }: MessageEvent<string>) => this.#receive(JSON.parse(data) as Reply);
    worker.onerror = () => this.#end(new Error("The solver could not be started. Reload the page."));
    this.#send(worker);
    return worker;
  }

  /** Sends a request, or else the module. Both wait for the module, and so keep their order. */
  #send(worker: Worker, request?: string): void {
    compiled.then(
      (module) => worker.postMessage(request ?? module),
      (fault: unknown) => this.#end(new Error(`The solver could not be loaded (${String(fault)}).`)),
    );
  }

  #receive(reply: Reply): void {
    const [request] = this.#requests;
    if ("crash" in reply) {
      this.#end(new Error(reply.crash));
    } else if (request && "progress" in reply) {
      request.progress = { ...request.progress, ...reply.progress };
      this.#progressTimer ??= window.setTimeout(() => this.#passOnProgress(), PROGRESS_MILLISECONDS);
    } else {
      this.#requests.shift();
      if ("result" in reply) request?.resolve(reply.result);
      if ("error" in reply) request?.reject(new Error(reply.error));
    }
  }

  #passOnProgress(): void {
    const [request] = this.#requests;
    clearTimeout(this.#progressTimer);
    this.#progressTimer = undefined;
    if (request?.progress) request.onProgress?.(request.progress);
  }

  #end(reason: Error): void {
    if (this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = this.#sentFiles = undefined;
    for (const request of this.#requests.splice(0)) request.reject(reason);
  }
}

/** Rust refuses half of a surrogate pair. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
