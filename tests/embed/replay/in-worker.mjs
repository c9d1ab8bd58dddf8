// A browser's worker that answers the requests that it is sent.
import { Engine } from "sightline-client/engine";

import { replay } from "./replay.mjs";

const engine = Engine.load();

onmessage = ({ data }) => engine.then((ready) => replay(ready, data)).then(postMessage, reportError);
