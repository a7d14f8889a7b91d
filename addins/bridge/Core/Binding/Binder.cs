using System.Collections;
using Jint.Native.Symbol;
using Jint.Runtime;
using Jint.Runtime.Interop;

namespace Plumbline;

/// <summary>The only way from a script to .NET. Jint's own interop stays off: it guesses, and its guesses are silent.</summary>
internal sealed class Binder
{
    private readonly Dictionary<(Type, bool, string), Func<Wrapper, JsValue>> readers = [];
    private readonly JsValue iterate;

    public Binder(Script script)
    {
        Script = script;
        Values = new Values(this);
        Callbacks = new Callbacks(this);
        iterate = Function("iterator", (self, _) => Iterate(Target(self).Value));
    }

    public Script Script { get; }

    public Engine Engine => Script.Engine;

    public Values Values { get; }

    public Callbacks Callbacks { get; }

    public static Wrapper Target(JsValue value) => value as Wrapper ?? throw new Misuse($"Expected a .NET object, not {Values.Describe(value)}.");

    public static IEnumerable Items(object value) => value as IEnumerable ?? throw new Misuse($"{value.GetType().Name} is not a collection.");

    public JsValue Function(string name, Func<JsValue, JsValue[], JsValue> body) =>
        new ClrFunction(Engine, name, (self, args) => Guard(() => body(self, args)));

    public JsValue Read(Wrapper target, JsValue property) => Guard(() =>
    {
        if (property == GlobalSymbolRegistry.Iterator) return target.Value is IEnumerable ? iterate : JsValue.Undefined;
        if (property == GlobalSymbolRegistry.Dispose) return target.Value is IDisposable ? Read(target, "Dispose") : JsValue.Undefined;
        if (property == GlobalSymbolRegistry.ToPrimitive) throw new Misuse($"{target} is not text or a number. Call ToString or an op_ method.");
        // A promise asks whatever it is given for `then`.
        if (property.IsSymbol() || property == "then") return JsValue.Undefined;
        var key = (target.Subject, target.Static, property.ToString());
        if (!readers.TryGetValue(key, out var reader)) readers[key] = reader = Reader(key.Subject, key.Static, key.Item3);
        return reader(target);
    });

    public void Write(Wrapper target, string name, JsValue value) => Guard(() =>
    {
        var members = Members.Of(target.Subject);
        if (members.Setter(name) is { } setter && setter.Static == target.Static) return Call(target, [setter], [value]);
        if (members.Field(name) is not { IsInitOnly: false, IsLiteral: false } field || field.IsStatic != target.Static)
        {
            throw new Misuse($"{target} has no member {name} that can be set.");
        }
        RefuseStruct(target);
        field.SetValue(target.Value, Values.ToClr(value, field.FieldType));
        return value;
    });

    /// <param name="named">Whether the script named the overload. Only then may it give values for <c>ref</c> and <c>out</c> parameters.</param>
    public JsValue Call(Wrapper target, Overload[] overloads, JsValue[] args, bool named = false)
    {
        var (overload, inputs) = Choose(target, overloads, args, named);
        if (overload.Name.StartsWith("set_", StringComparison.Ordinal)) RefuseStruct(target);
        var values = new object?[overload.Parameters.Length];
        for (var at = 0; at < inputs.Length; at++)
        {
            values[inputs[at].Position] = at < args.Length ? Values.ToClr(args[at], Overload.TypeOf(inputs[at])) : Type.Missing;
        }
        var instance = overload.Static ? null : target.Value;
        var scope = Script.Scope;
        var result = overload.Method is ConstructorInfo constructor ? constructor.Invoke(values) : overload.Method.Invoke(instance, values);
        scope.Notice(overload, target, values, result);
        scope.ThrowIfCallbackFailed();
        var returned = overload.Method is MethodInfo method && method.ReturnType == typeof(void) ? JsValue.Undefined : Values.ToScript(result);
        if (overload.Outputs.Length == 0) return returned;
        return new JsArray(Engine, [returned, .. overload.Outputs.Select(output => Values.ToScript(values[output.Position]))]);
    }

    private static void RefuseStruct(Wrapper target)
    {
        if (target.Value.GetType().IsValueType) throw new Misuse($"{target} is a struct, so the change would be lost with this copy. Construct another.");
    }

    private static (Overload, ParameterInfo[]) Choose(Wrapper target, Overload[] overloads, JsValue[] args, bool named)
    {
        var fitting = new List<(Overload Overload, ParameterInfo[] Inputs)>(1);
        foreach (var overload in overloads)
        {
            var inputs = !named || args.Length <= overload.Inputs.Length ? overload.Inputs
                : [.. overload.Parameters.Where(one => !one.IsOut || args.Length == overload.Parameters.Length)];
            var fits = args.Length <= inputs.Length && !overload.Method.ContainsGenericParameters;
            for (var at = 0; fits && at < inputs.Length; at++)
            {
                fits = at < args.Length ? Values.Fits(args[at], Overload.TypeOf(inputs[at])) : inputs[at].HasDefaultValue;
            }
            if (fits) fitting.Add((overload, inputs));
        }
        if (fitting.Count == 1) return fitting[0];
        // As in C#, a derived parameter type beats its base. Null has no type to judge that by.
        bool Narrower(ParameterInfo[] ours, ParameterInfo[] theirs) => Enumerable.Range(0, args.Length).All(at =>
            args[at].IsNull() ? theirs[at].ParameterType == ours[at].ParameterType : theirs[at].ParameterType.IsAssignableFrom(ours[at].ParameterType));
        var best = fitting.Where(one => fitting.All(other => Narrower(one.Inputs, other.Inputs))).ToList();
        if (best.Count == 1) return best[0];
        var call = $"{target}.{overloads[0].Name}({string.Join(", ", args.Select(Values.Describe))})";
        throw new Misuse(fitting.Count > 1
            ? $"{call} is ambiguous. Name one of: {string.Join("; ", fitting.Select(one => one.Overload.Key))}."
            : $"{call} fits none of: {string.Join("; ", overloads.Select(one => one.Key))}.");
    }

    private Func<Wrapper, JsValue> Reader(Type type, bool isStatic, string key)
    {
        var members = Members.Of(type);
        if (members.Getter(key) is { } getter && getter.Static == isStatic) return target => Call(target, [getter], []);
        if (members.Field(key) is { } field && field.IsStatic == isStatic) return target => Values.ToScript(field.GetValue(target.Value));
        var overloads = members.Overloads(key).Where(one => one.Static == isStatic).ToArray();
        if (overloads.Length == 0)
        {
            throw new Misuse(key == "toJSON" ? $"{type.Name} cannot be serialised. Copy what you need from it." : $"{type.Name} has no member {key} that can be read.");
        }
        var named = key != overloads[0].Name;
        var function = Function(key, (self, args) => Call(Target(self), overloads, args, named));
        return _ => function;
    }

    private JsObject Iterate(object collection)
    {
        var items = Items(collection).GetEnumerator();
        var owner = Script.Scope;
        if (items is IDisposable open) owner.Own(open, report: false);
        JsObject Step(bool done)
        {
            if (done && items is IDisposable finished && owner.Release(finished)) finished.Dispose();
            return new JsObject(Engine) { ["done"] = done, ["value"] = done ? JsValue.Undefined : Values.ToScript(items.Current) };
        }
        return new JsObject(Engine)
        {
            ["next"] = Function("next", (_, _) => Step(!items.MoveNext())),
            ["return"] = Function("return", (_, _) => Step(true)),
        };
    }

    /// <summary>Turns whatever .NET throws into an error that the script can catch. Running out of time is not catchable.</summary>
    private JsValue Guard(Func<JsValue> work)
    {
        try
        {
            return Script.Stopping ? throw new Overdue() : work();
        }
        catch (Misuse misuse)
        {
            throw new JavaScriptException(Engine.Intrinsics.TypeError, misuse.Message);
        }
        catch (Exception caught) when (caught is not (JavaScriptException or Overdue))
        {
            var cause = caught is TargetInvocationException { InnerException: { } inner } ? inner : caught;
            var error = Engine.Intrinsics.Error.Construct(cause.Message);
            if (cause is Refusal refusal) error["code"] = refusal.Code;
            error["clrType"] = cause.GetType().FullName;
            error["exception"] = new Wrapper(this, cause);
            throw new JavaScriptException(error);
        }
    }
}
