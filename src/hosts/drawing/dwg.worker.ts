import { parentPort, workerData } from "node:worker_threads";
import { asRefusal } from "../../core/refusal.ts";
import { readDwg } from "../../formats/dwg/read.ts";

try {
  parentPort?.postMessage(readDwg(workerData));
} catch (error) {
  parentPort?.postMessage(asRefusal(error).toJSON());
}
