/** The inspector: any map or world, and what one entity in it sees. It only ever reads. */
/** @import { Report } from "./findings.js" */
/** @import { Snapshot } from "./subjects.js" */
/** @import { Entity, Id, Scene } from "./types.js" */
import { element, labelled, toggle } from "./dom.js";
import { conclude, investigate, listFindings } from "./findings.js";
import { drawInspection } from "./inspector-drawing.js";
import { ARENA } from "./shapes.js";
import { boundsOfSnapshot, listSubjects, subjectAt, subjectOfLevel } from "./subjects.js";
import { distance, sizeOf } from "./vector.js";

const LEAST_REST_MILLISECONDS = 100;
const MOST_SUGGESTIONS = 200;

/**
 * A field for an entity's id. The string "1" is written with its quotes, and the number 1 without.
 */
function idField(/** @type {string} */ name, /** @type {string} */ placeholder) {
  const input = element("input", { type: "text", name, placeholder, autocomplete: "off" });
  const list = element("datalist", { id: `${name}-ids` });
  input.setAttribute("list", list.id);
  const spell = (/** @type {Id} */ id) =>
    typeof id === "string" && /^(\d*$|")/.test(id) ? JSON.stringify(id) : `${id}`;
  let chosen = "";
  input.oninput = () => (chosen = input.value);
  return {
    element: labelled(name, input, list),
    isEmpty: () => chosen === "",
    choose: (/** @type {Id | undefined} */ id) => {
      input.value = chosen = id === undefined ? "" : spell(id);
    },
    /** @type {(entities: Entity[]) => Entity | undefined} */
    find(entities) {
      if (document.activeElement !== input) {
        const some = entities.slice(0, MOST_SUGGESTIONS);
        list.replaceChildren(...some.map(({ id }) => new Option(spell(id))));
      }
      return (
        entities.find(({ id }) => spell(id) === chosen) ?? entities.find(({ id }) => id === chosen)
      );
    },
  };
}

/** The menu of maps and worlds. The choice goes into the address, so that it can be shared. */
function subjectMenu(/** @type {string} */ path) {
  const select = element("select", { name: "Look at" });
  let listed = "";
  async function refresh() {
    const paths = [...new Set(["", ...(await listSubjects().catch(() => [])), path])];
    if (listed !== JSON.stringify(paths)) {
      listed = JSON.stringify(paths);
      select.replaceChildren(...paths.map((each) => new Option(each || "An example", each)));
      select.value = path;
    }
  }
  select.onfocus = refresh;
  select.onchange = () => {
    history.pushState(null, "", `#inspect${select.value}`);
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  refresh();
  return {
    element: labelled("Look at", select),
    showFile: (/** @type {string} */ name) => select.add(new Option(name, path, true, true)),
  };
}

/** @type {(path: string) => Scene} */
export function createInspector(path) {
  const menu = subjectMenu(path);
  const observerField = idField("Observer", "an id");
  const targetField = idField("Target", "anyone");
  const yUp = toggle("y up");
  let subject = subjectAt(path);
  /** @type {Snapshot | undefined} */
  let snapshot;
  /** @type {Report | undefined} */
  let report;

  const chosenFinding = () => {
    const target = targetField.find(snapshot?.entities ?? []);
    return report?.findings.find((finding) => finding.target.id === target?.id);
  };

  /** @param {Snapshot} next */
  function adopt(next) {
    if (!snapshot) {
      scene.bounds = boundsOfSnapshot(next);
    }
    snapshot = next;
    scene.walls = next.walls;
    scene.pieces = subject.isLive ? [] : next.entities;
    if (observerField.isEmpty() && !observerField.element.contains(document.activeElement)) {
      observerField.choose((next.entities.find(({ watch }) => watch) ?? next.entities[0])?.id);
    }
  }

  /** @type {Scene} */
  const scene = {
    title: "Why can’t my guard see him?",
    summary:
      "Look into any map or live world, through any entity’s eyes. Nothing here changes your game.",
    hint: "Click an entity to look through its eyes. Drag to pan, scroll to zoom.",
    bounds: ARENA,
    walls: [],
    pieces: [],
    readOnly: true,
    controls: [menu.element, observerField.element, targetField.element, yUp.element],

    open(level) {
      [subject, snapshot, report] = [subjectOfLevel(level), undefined, undefined];
      observerField.choose(undefined);
      targetField.choose(undefined);
      menu.showFile(level.name);
    },

    click(point, reach) {
      const gap = (/** @type {Entity} */ { position }) => distance(position, point);
      const [clicked] = (snapshot?.entities ?? [])
        .filter((entity) => gap(entity) < Math.max(reach, entity.radius ?? 0))
        .sort((a, b) => gap(a) - gap(b));
      targetField.choose(undefined);
      if (clicked) {
        observerField.choose(clicked.id);
      }
    },

    async step(seconds) {
      const [started, asked] = [performance.now(), subject];
      const seen = snapshot && seconds === 0 ? snapshot : await asked.look();
      const observer = observerField.find(seen.entities);
      const target = targetField.find(seen.entities);
      const span = 2 * Math.hypot(...sizeOf(scene.bounds)) || 100;
      const answer = observer && (await investigate(asked, seen, { observer, target, span }));
      if (asked === subject) {
        const isFirstLook = !snapshot;
        adopt(seen);
        if (isFirstLook) {
          return scene.step(0);
        }
        report = answer;
      }
      scene.yUp = yUp.read();
      // A busy daemon, or a large world, is asked less often.
      scene.rest = Math.max(LEAST_REST_MILLISECONDS, 4 * (performance.now() - started));
      const { tone, text } = conclude(
        seen.entities,
        report,
        targetField.isEmpty() ? null : chosenFinding(),
      );
      return { tone, text: seen.tick === undefined ? text : `${text} · tick ${seen.tick}` };
    },

    draw(pen) {
      listFindings(report, targetField.choose);
      if (snapshot) {
        drawInspection(pen, snapshot, report, chosenFinding());
      }
    },
  };
  return scene;
}
