import { VERSION } from "../core/version.ts";

const HELP = `Plumbline ${VERSION}: read and change building models. Nothing changes without a plan.

plumbline [serve] [FILE…]        Serve MCP on stdio, with these files open.
    --streamable-http | --sse | --combined   Serve on HTTP instead.
    --host 127.0.0.1  --port 8000  --allow-host NAME  --no-auth
plumbline status                 Running programs and the settings in force.
plumbline summary FILE           Units, levels and counts by category.
plumbline query FILE             List, group and sum elements.
    --category Door  --level "Level 1"  --ids A,B  --where "width >= 900 mm"
    --fields id,name  --group-by level  --sum area  --sort=-area  --limit 20
plumbline view FILE --out PICTURE.png
                                 Draw it. --category, --ids and --where highlight.
    --kind plan|section|elevation|3d  --level NAME  --from south  --color-by FIELD
    --isolate  --zoom  --region=X,Y,X,Y  --line=X,Y,X,Y  --cut-height 1.2  --width 1400
    --kind cut_fill|profile  --surfaces GROUND,DESIGN  --alignment NAME  --station 120
plumbline docs [WORDS | NAME]    Find operations. --document FILE adds its properties.
plumbline run OPERATION [FILE] [JSON]
                                 Run any operation. A write shows its plan and asks.
    --args JSON | @FILE  --save-as FILE  --overwrite  --out PICTURE.png
plumbline plan FILE STEPS.json   Plan several steps, and ask.
plumbline script CODE.ts [FILE]  Run a sandboxed script. Its writes are one plan.
plumbline check FILE             Check it. With no check named, its health.
    --ids SPEC.ids  --health  --diff EARLIER  --clash  --against OTHER  --a Pipe,Duct  --b Beam
    --clearance 50mm  --tolerance 2mm  --report OUT.html|.xlsx|.csv|.bcf  --limit 20
plumbline viewer FILE --out VIEWER.html
                                 An interactive 3D view in one file, with any checks' findings.
plumbline batch FOLDER           Checks, a script or a plan on every model in it.
    --script CODE.ts  --plan STEPS.json  --out FOLDER  --report html,xlsx,bcf  --in-place
    --pattern "*.ifc"  --recursive  --workers 4  --revit ID  --overwrite
plumbline install ASSISTANT      claude-desktop, claude-code, codex, cursor, vscode or gemini.
plumbline install revit | civil3d | pyrevit
    --machine  --year 2026  --trust  --from FOLDER  --dry-run
plumbline uninstall NAME         Take either out again.
plumbline doctor                 Find out why something does not connect.
plumbline selftest PROGRAM       Test it in an empty project, and write a report. --out FILE.json
plumbline update [--feed URL]    Ask whether there is a newer release.
plumbline token [--rotate]       Print or replace the token for HTTP.
plumbline addins [PROGRAM [TYPE]]
                                 Running add-ins, or a type in one program's API.
    --out INDEX.jsonl.gz  --via ssh://USER@HOST | http://HOST:PORT | folder:DIR
plumbline relay --stdio | --http | --folder DIR
                                 Offer this computer's add-ins to another.
    --host 127.0.0.1  --port 8001  --allow-host NAME

For writes:   --yes applies without asking; --dry-run only shows the plan.
Everywhere:   --json  --profile read|edit|standard|full  --read-only  --root DIR
              --allow NAMES  --deny NAMES  --confirm person  --toolset NAME  --redact-paths

FILE may also be a document id from status. The exit status is 1 after a refusal,
2 when a plan was shown but not approved, and 3 when a model did not pass a check.
`;

export function printHelp(versionOnly: boolean): void {
  process.stdout.write(versionOnly ? `${VERSION}\n` : HELP);
}
