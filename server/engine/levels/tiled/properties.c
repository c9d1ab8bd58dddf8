/* Finds a Tiled item's class and properties, and passes them to the solid rules. */
#include "levels/tiled/properties.h"

void tiled_judge_members(solid_rules *rules, node properties, verdict *judged)
{
    node_cursor members = node_members(properties);
    for (node member; node_next(&members, &member);) {
        char room[NUMBER_TEXT_SIZE];
        rules_judge_property(rules, member.json->key, node_scalar(member.json, room), judged);
    }
}

void tiled_judge_properties(solid_rules *rules, node owner, verdict *judged)
{
    node properties = node_child(owner, "properties");
    tiled_judge_members(rules, properties, judged);

    node_cursor items = node_items(owner.xml ? properties : owner, "properties", "property");
    for (node property; node_next(&items, &property);) {
        char room[NUMBER_TEXT_SIZE];
        const char *value = property.xml ? node_text(property, "value", property.xml->text)
                                         : node_scalar(node_child(property, "value").json, room);
        rules_judge_property(rules, node_text(property, "name", ""), value, judged);
    }
}

void tiled_judge_tile_or_object(solid_rules *rules, node owner, verdict *judged)
{
    /* Tiled 1.9 calls this field "class"; other versions call it "type". */
    rules_judge_class(rules, node_text(owner, "class", node_text(owner, "type", "")), judged);
    tiled_judge_properties(rules, owner, judged);
}
