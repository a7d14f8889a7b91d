using System.Collections.Concurrent;
using System.Globalization;
using Autodesk.AutoCAD.ApplicationServices.Core;
using Autodesk.AutoCAD.DatabaseServices;
using Autodesk.AutoCAD.Runtime;
using Autodesk.Windows;

namespace Autodesk.AutoCAD.ApplicationServices;

/// <summary>A Civil 3D with a main thread, commands and a ribbon. A test plays its user through standard input.</summary>
internal static class Program
{
    private static readonly BlockingCollection<Action> Messages = [];
    private static readonly List<string> UndoList = [];
    private static MethodInfo[] commands;

    public static string PersonsCommand { get; private set; } = "";

    private static Database Drawing => Application.DocumentManager.MdiActiveDocument.Database;

    /// <summary>Takes the add-in's assembly, as a bundle's manifest gives it. No drawing is open at first.</summary>
    public static void Main(string[] args)
    {
        var assembly = Assembly.LoadFrom(args[0]);
        commands = assembly.GetCustomAttribute<CommandClassAttribute>().Type.GetMethods(BindingFlags.Public | BindingFlags.Static);
        var addin = (IExtensionApplication)Activator.CreateInstance(assembly.GetCustomAttribute<ExtensionApplicationAttribute>().Type);
        addin.Initialize();
        new Thread(Listen) { IsBackground = true }.Start();
        while (!Messages.IsCompleted)
        {
            if (Messages.TryTake(out var message, 2)) message();
            else Application.RaiseIdle();
        }
        addin.Terminate();
    }

    /// <summary>What is typed runs once the caller has returned. Typed into the person's own command, it would spoil it.</summary>
    public static void Type(string text) => Messages.Add(() =>
    {
        if (PersonsCommand != "") throw new InvalidOperationException($"{text}was typed into {PersonsCommand}.");
        var method = commands.Single(one => $"_{one.GetCustomAttribute<CommandMethodAttribute>().GlobalName} " == text);
        Database.InCommand = true;
        method.Invoke(null, null);
        Database.InCommand = false;
        if (Drawing.Open.Count > 0) throw new InvalidOperationException("A transaction was left open.");
        if (!method.GetCustomAttribute<CommandMethodAttribute>().Flags.HasFlag(CommandFlags.NoUndoMarker)) UndoList.Add(text.Trim('_', ' '));
    });

    private static void Listen()
    {
        while (Console.ReadLine()?.Split('\t') is { } words)
        {
            var answer = new BlockingCollection<string>();
            Messages.Add(() => answer.Add(Obey(words)));
            Console.WriteLine(answer.Take());
        }
        Messages.CompleteAdding();
    }

    private static string Obey(string[] words)
    {
        IEnumerable<RibbonItem> Buttons() => ComponentManager.Ribbon.Tabs.SelectMany(tab => tab.Panels).SelectMany(panel => panel.Source.Items);
        switch (words[0])
        {
            case "open":
                Application.DocumentManager.Open();
                break;
            case "command":
                PersonsCommand = words[1];
                break;
            case "type":
                Type($"_{words[1]} ");
                break;
            case "draw":
                Drawing.Add(new Line(new(0, 0, 0), new(1, 0, 0)), Drawing.ModelSpace);
                break;
            case "surface":
                Drawing.Add(new Civil.DatabaseServices.TinSurface(int.Parse(words[1], CultureInfo.InvariantCulture)), Drawing.ModelSpace);
                break;
            case "click":
                Buttons().Single(button => button.Text.StartsWith(words[1], StringComparison.Ordinal)).CommandHandler.Execute(null);
                break;
            case "switch-workspace":
                ComponentManager.Ribbon.Tabs.Clear();
                break;
            case "undo-list":
                return string.Join("|", UndoList);
        }
        Application.RaiseIdle();
        return string.Join("|", Buttons().Select(button => button.Text));
    }
}
