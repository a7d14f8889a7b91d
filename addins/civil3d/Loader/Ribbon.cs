using System.Collections;
using System.Windows.Input;

namespace Plumbline.Civil3D;

/// <summary>
/// A tab with the status and a button for each switch. Main thread only. The ribbon's assembly is in no signature index,
/// so it is reached by name, and if that fails the typed commands remain.
/// </summary>
internal sealed class Ribbon(Action report, Action<PanelSwitch> flip)
{
    private static readonly (PanelSwitch Which, string Label, string Tip)[] Switches =
    [
        (PanelSwitch.Pause, "Pause", "While on, assistants can do nothing in this Civil 3D."),
        (PanelSwitch.Approval, "Approval", "While on, you are asked before each change."),
        (PanelSwitch.FullAccess, "Full access", "Allows what the full profile allows, until Civil 3D closes."),
        (PanelSwitch.CodeExecution, "Code", "With full access, lets assistants run code, until Civil 3D closes."),
    ];

    private Type? manager;
    private object? tab;
    private object[] buttons = [];
    private Panel? drawn;
    private bool failed;

    public void Draw(Panel panel)
    {
        if (failed) return;
        failed = true;
        manager ??= AppDomain.CurrentDomain.GetAssemblies().Select(one => one.GetType("Autodesk.Windows.ComponentManager")).FirstOrDefault(type => type != null);
        // The ribbon comes late, and loses its added tabs whenever the workspace changes.
        if (manager?.GetProperty("Ribbon")!.GetValue(null) is { } ribbon)
        {
            var tabs = ListOf(ribbon, "Tabs");
            if (!tabs.Contains(tab ??= NewTab())) tabs.Add(tab);
            if (panel != drawn) Label(drawn = panel);
        }
        failed = false;
    }

    private static PropertyInfo Property(object target, string name) => target.GetType().GetProperties().First(one => one.Name == name);

    private static IList ListOf(object target, string name) => (IList)Property(target, name).GetValue(target)!;

    private void Label(Panel panel)
    {
        string[] texts = [panel.Status.Split(':')[0], .. Switches.Select(one => $"{one.Label}: {(panel.On.Contains(one.Which) ? "on" : "off")}")];
        for (var at = 0; at < texts.Length; at++) Property(buttons[at], "Text").SetValue(buttons[at], texts[at]);
    }

    private object New(string type, params (string Name, object Value)[] values)
    {
        var made = Activator.CreateInstance(manager!.Assembly.GetType($"Autodesk.Windows.{type}", true)!)!;
        foreach (var (name, value) in values) Property(made, name).SetValue(made, value);
        return made;
    }

    private object NewTab()
    {
        object Button(string tip, Action act) => New("RibbonButton", ("ShowText", true), ("ToolTip", tip), ("CommandHandler", new Click(act)));
        buttons = [Button("What assistants have lately done in this Civil 3D.", report), .. Switches.Select(one => Button(one.Tip, () => flip(one.Which)))];
        var source = New("RibbonPanelSource", ("Title", "Assistants"));
        foreach (var button in buttons) ListOf(source, "Items").Add(button);
        var made = New("RibbonTab", ("Title", "Plumbline"), ("Id", "Plumbline"));
        ListOf(made, "Panels").Add(New("RibbonPanel", ("Source", source)));
        return made;
    }

    private sealed class Click(Action act) : ICommand
    {
        public event EventHandler? CanExecuteChanged { add { } remove { } }

        public bool CanExecute(object? parameter) => true;

        public void Execute(object? parameter) => act();
    }
}
