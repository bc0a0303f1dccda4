import type { TopLevelSpec } from "vega-lite";
import type { MarkPropFieldDef, PositionFieldDef } from "vega-lite/types_unstable/channeldef.js";
import type { Encoding as EncodingOf } from "vega-lite/types_unstable/encoding.js";
import type { ExprRef } from "vega-lite/types_unstable/expr.js";
import type { MarkDef } from "vega-lite/types_unstable/mark.js";
import type { GenericConcatSpec } from "vega-lite/types_unstable/spec/concat.js";
import type { NonNormalizedSpec } from "vega-lite/types_unstable/spec/index.js";
import type { LayerSpec } from "vega-lite/types_unstable/spec/layer.js";
import type { TopLevel } from "vega-lite/types_unstable/spec/toplevel.js";
import type { UnitSpec } from "vega-lite/types_unstable/spec/unit.js";
import type { TitleParams } from "vega-lite/types_unstable/title.js";

/** A Vega-Lite specification. In its text, `ε_g` is drawn with a subscript. */
export type Figure = TopLevelSpec;

// Vega-Lite's types for the parts of a figure, with fields named by strings.
/** What `figure` makes. */
export type PanelGrid = TopLevel<GenericConcatSpec<NonNormalizedSpec>>;
export type Panel = LayerSpec<string>;
export type Layer = UnitSpec<string>;
export type Encoding = EncodingOf<string>;
export type Mark = MarkDef;
/** An x or y channel. */
export type Axis = PositionFieldDef<string> & { field: string };
/** A channel with a legend: colour, shape or dash. */
export type Style = MarkPropFieldDef<string, "nominal" | "ordinal">;
/** Colour by a number. */
export type Ramp = MarkPropFieldDef<string, "quantitative">;
export type Legend = Style["legend"];
export type Title = TitleParams<ExprRef>;
