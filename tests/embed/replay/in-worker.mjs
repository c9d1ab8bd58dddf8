// A browser's worker that answers the requests that it is sent.
import { Engine } from "sightline-client/engine";

import { replay } from "./replay.mjs";

onmessage = ({ data }) => replay(Engine, data).then(postMessage, reportError);
