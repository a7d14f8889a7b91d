namespace Plumbline;

/// <summary>
/// Runs control.js: policy, permits, the panel and the log. It has an engine of its own, which touches no API
/// and so can answer from any thread while the main one works.
/// </summary>
internal sealed class Control
{
    private const int LimitMs = 120_000;
    private readonly Script script;
    private readonly Scope scope;
    private readonly JsValue exports;

    public Control(Host host, WorkQueue queue, string path)
    {
        Host = host;
        script = new Script(host, Report);
        scope = new Scope(host);
        script.Engine.SetValue("machine", new Wrapper(script.Binder, new Machine()));
        script.Engine.SetValue("program", new Wrapper(script.Binder, new Program(host, queue)));
        exports = script.Run(scope, LimitMs, () => script.Engine.Execute(File.ReadAllText(path)).GetValue("addin"));
    }

    public Host Host { get; }

    /// <summary>Returns the function's result if that is text.</summary>
    public string? Call(string function, params object?[] args)
    {
        lock (script)
        {
            try
            {
                var result = script.Run(scope, LimitMs, () => script.Engine.Call(exports.Get(function), [.. args.Select(script.Binder.Values.ToScript)]));
                return result.IsString() ? result.AsString() : null;
            }
            catch (Exception error)
            {
                throw Refusal.From(error);
            }
        }
    }

    public void Ended(Request request, Refusal? refusal) => Background.Contain(() => Call("end", request, refusal?.Code ?? "ok", refusal?.Message));

    public void Report(Exception error) => Background.Contain(() => Call("fault", error.Message));

    /// <summary>The control script's view of the program. Its members are described in script/outside.ts.</summary>
    private sealed class Program(Host host, WorkQueue queue)
    {
        public string Name => host.Name;

        public string Version => host.Version;

        public string Runtime => System.Runtime.InteropServices.RuntimeInformation.FrameworkDescription;

        public string? Running => queue.Running;

        public int Waiting => queue.Waiting;

        public string? Obstacle() => host.Obstacle();

        public string NewToken() => Secrets.Hex(Secrets.Random());

        public void Enqueue(Request request, bool forPerson) => queue.Add(request, forPerson);

        public Request? Claim(int serial) => queue.Claim(serial);

        public void Refuse(Request request, string code, string message) => request.Refuse(new Refusal(code, message).With("started", false));

        public void Show(string status, PanelSwitch[] on, string[] recent, int questionId, string? question) =>
            Background.Contain(() => host.Show(new Panel(status, on, recent, questionId, question)));
    }
}
