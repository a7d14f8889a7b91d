using System.Collections.Concurrent;
using Plumbline;

namespace StandIn;

/// <summary>A program with a main thread, dialogs and a panel. A test plays its user through standard input.</summary>
public sealed class Program(string script, Assembly[] api) : Host
{
    private readonly BlockingCollection<Action> messages = [];
    private readonly Model model = new();
    private IBridge? bridge;
    private volatile string? dialog;
    private volatile Panel? panel;
    private bool editing;
    private bool agrees;
    private int asked;

    public override string Name => "standin";

    public override string Version => "2026";

    public override string ScriptPath => script;

    public override IEnumerable<Assembly> Api => api;

    /// <summary>Takes the bridge's folder, the script, and further assemblies to offer as API.</summary>
    public static void Main(string[] args)
    {
        new Jint.Engine().Evaluate("1 + 1");
        var program = new Program(args[1], [typeof(Program).Assembly, .. args.Skip(2).Select(Assembly.LoadFrom)]);
        program.bridge = Loader.Start(program, args[0]);
        new Thread(program.Listen) { IsBackground = true }.Start();
        foreach (var message in program.messages.GetConsumingEnumerable()) message();
        program.bridge?.Dispose();
    }

    public override void Wake() => messages.Add(() =>
    {
        if (!editing) bridge!.Pump(model);
    });

    public override string? Obstacle() => dialog;

    public override bool MustClose(IDisposable value) => value is DocumentLock;

    public override bool Confirm(string question)
    {
        asked++;
        return agrees;
    }

    public override void Show(Panel shown)
    {
        panel = shown;
        if (shown.Status.StartsWith("Not running", StringComparison.Ordinal)) Console.Error.WriteLine(shown.Status);
    }

    private void Listen()
    {
        while (Console.ReadLine()?.Split('\t') is { } words) Console.WriteLine(Obey(words));
        messages.CompleteAdding();
    }

    private string Obey(string[] words)
    {
        switch (words[0])
        {
            case "dialog":
                dialog = words.ElementAtOrDefault(1);
                break;
            case "edit":
                var entered = new ManualResetEventSlim();
                messages.Add(() => editing = words[1] == "on");
                messages.Add(entered.Set);
                entered.Wait();
                break;
            case "release":
                model.Gate.Release();
                break;
            case "switch":
                agrees = words[3] == "yes";
                bridge!.Switch((PanelSwitch)Enum.Parse(typeof(PanelSwitch), words[1]), words[2] == "on");
                break;
            case "decide":
                bridge!.Decide(panel!.QuestionId, words[1] == "yes");
                break;
        }
        return string.Join("\t", panel?.Status, string.Join(",", panel?.On ?? []), panel?.Question, panel?.Recent.FirstOrDefault(), asked, model.Holding);
    }
}
