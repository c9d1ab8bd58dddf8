/** The inspector: any map or world, and what one entity in it sees. It only ever reads. */
/** @import { Report } from "./findings.js" */
/** @import { Snapshot } from "./subjects.js" */
/** @import { Entity, Id, Scene } from "./types.js" */
import { brief, element, labelled, toggle } from "./dom.js";
import { conclude, investigate, listFindings } from "./findings.js";
import { drawInspection } from "./inspector-drawing.js";
import { describeThing, entityAt } from "./inspector-pointing.js";
import { currentLevel, levels, showLevelBar } from "./level.js";
import { pacer } from "./pace.js";
import { ARENA } from "./shapes.js";
import { boundsOfSnapshot, EXAMPLE, listSubjects, pathOfLevel, subjectAt } from "./subjects.js";
import { sizeOf } from "./vector.js";

/** A busy daemon, or a large world, is asked less often. */
const PACE = { times: 4, least: 100, most: 5000 };
const NOTABLE_REST_MILLISECONDS = 1000;
const MOST_SUGGESTIONS = 200;

/** A game has one way up, so the choice outlasts a change of subject. */
const yUp = toggle("y up");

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

/** The menu of worlds, maps and files. The choice goes into the address, to be shared. */
function subjectMenu(/** @type {string} */ path) {
  const select = element("select", { name: "Look at" });
  let listed = "";
  function list(/** @type {string[]} */ stored) {
    const labels = new Map([[EXAMPLE, "An example"]]);
    levels.forEach((level) => labels.set(pathOfLevel(level), level.name));
    const paths = [...new Set([...labels.keys(), ...stored, path])];
    if (listed !== JSON.stringify(paths)) {
      listed = JSON.stringify(paths);
      select.replaceChildren(...paths.map((each) => new Option(labels.get(each) ?? each, each)));
      select.value = path;
    }
  }
  // The verdict reports a daemon that does not answer, so the menu need not.
  const refresh = () => listSubjects().then(list, () => {});
  select.onfocus = refresh;
  select.onchange = () => {
    history.pushState(null, "", `#inspect${select.value}`);
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  list([]);
  refresh();
  return labelled("Look at", select);
}

/** @type {(snapshot: Snapshot) => boolean} */
const isEmpty = ({ walls, objects, entities }) =>
  walls.length + objects.length + entities.length === 0;

/** With no place, it looks at the level that the scenes use. @type {(place: string) => Scene} */
export function createInspector(place) {
  const level = currentLevel();
  const path = place.replace(/\/+$/, "") || (level ? pathOfLevel(level) : EXAMPLE);
  const subject = subjectAt(path);
  showLevelBar(subject.level);
  const observerField = idField("Observer", "an id");
  const targetField = idField("Target", "anyone");
  const restAfter = pacer(PACE);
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
    if ((!snapshot || isEmpty(snapshot)) && !isEmpty(next)) {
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
    controls: [subjectMenu(path), observerField.element, targetField.element, yUp.element],

    boundsNow: () => (snapshot && !isEmpty(snapshot) ? boundsOfSnapshot(snapshot) : ARENA),

    describe: (point, reach) => snapshot && describeThing(snapshot, point, reach),

    click(point, reach) {
      const clicked = entityAt(snapshot?.entities ?? [], point, reach);
      targetField.choose(undefined);
      if (clicked) {
        observerField.choose(clicked.id);
      }
    },

    async step(seconds) {
      const started = performance.now();
      const seen = snapshot && seconds === 0 ? snapshot : await subject.look();
      if (!snapshot || isEmpty(snapshot)) {
        adopt(seen);
      }
      const observer = observerField.find(seen.entities);
      const target = targetField.find(seen.entities);
      const span = 2 * Math.hypot(...sizeOf(boundsOfSnapshot(seen))) || 100;
      report = observer && (await investigate(subject, seen, { observer, target, span }));
      adopt(seen);
      scene.yUp = yUp.read();
      const rest = (scene.rest = restAfter(performance.now() - started));

      const chosen = targetField.isEmpty() ? null : chosenFinding();
      const { tone, text } = conclude(seen.entities, report, chosen);
      const isSlow = seconds > 0 && rest >= NOTABLE_REST_MILLISECONDS;
      const notes = [
        seen.tick !== undefined && `tick ${seen.tick}`,
        isSlow && `slow, so fetched every ${brief(rest / 1000)} s`,
      ];
      return { tone, text: [text, ...notes.filter(Boolean)].join(" · ") };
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
