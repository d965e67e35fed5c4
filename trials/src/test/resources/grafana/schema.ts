// Grafana's own types, for a dashboard as JSON holds it.
import type * as grafana from "@grafana/schema";
import type * as bargauge from "@grafana/schema/dist/esm/raw/composable/bargauge/panelcfg/x/BarGaugePanelCfg_types.gen";
import type * as stat from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen";
import type * as series from "@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen";

/** An enum's members become their values. */
type Plain<T> = unknown extends T ? T : T extends string ? `${T}` : T extends object ? { [K in keyof T]: Plain<T[K]> } : T;

/** Grafana gives a default to each option that is left out. */
type Panel<Type, Options, Custom = undefined> = Omit<grafana.Panel, "type" | "options" | "fieldConfig"> & {
  type: Type;
  options: Partial<Options>;
  fieldConfig: Omit<grafana.FieldConfigSource, "defaults"> & {
    defaults: Omit<grafana.FieldConfig, "custom"> & { custom?: Custom };
  };
};

export type Dashboard = Plain<Omit<grafana.Dashboard, "panels"> & {
  panels: Array<
    Panel<"stat", stat.Options> | Panel<"bargauge", bargauge.Options> | Panel<"timeseries", series.Options, series.FieldConfig>
  >;
}>;
