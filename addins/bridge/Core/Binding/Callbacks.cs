using System.Linq.Expressions;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Jint.Native.Object;
using Forward = System.Func<int, object?[], object?>;

namespace Plumbline;

/// <summary>Lets the program call a script, through a delegate or an interface.</summary>
internal sealed class Callbacks(Binder binder)
{
    /// <summary>Kept, so that <c>remove_X</c> is given the very delegate that <c>add_X</c> was.</summary>
    private readonly ConditionalWeakTable<JsValue, Dictionary<Type, Delegate>> delegates = new();
    private readonly Dictionary<Type, (Type Class, Overload[] Methods)> proxies = [];

    public Delegate Delegate(JsValue function, Type type)
    {
        var made = delegates.GetOrCreateValue(function);
        if (made.TryGetValue(type, out var known)) return known;
        var signature = new Overload(type.GetMethod("Invoke")!);
        if (signature.Outputs.Length > 0) throw new Misuse($"{type.Name} has ref or out parameters, which a function cannot stand for.");
        var parameters = signature.Parameters.Select(one => Expression.Parameter(one.ParameterType)).ToList();
        Func<object?[], object?> forward = args => Run(signature, () => function, JsValue.Undefined, args);
        var boxed = Expression.NewArrayInit(typeof(object), parameters.Select(one => Expression.Convert(one, typeof(object))));
        Expression body = Expression.Invoke(Expression.Constant(forward), boxed);
        if (Returns(signature) != typeof(void)) body = Expression.Convert(body, Returns(signature));
        return made[type] = Expression.Lambda(type, body, parameters).Compile();
    }

    public object Implement(Type type, ObjectInstance implementation)
    {
        if (!type.IsInterface) throw new Misuse($"{type.Name} is not an interface.");
        if (!proxies.TryGetValue(type, out var proxy)) proxies[type] = proxy = Emit(type);
        var missing = proxy.Methods.FirstOrDefault(method => implementation.Get(method.Name) is not Jint.Native.Function.Function);
        if (missing != null) throw new Misuse($"To implement {type.Name}, the object needs a method {missing.Name}.");
        Forward forward = (at, args) => Run(proxy.Methods[at], () => implementation.Get(proxy.Methods[at].Name), implementation, args);
        var instance = Activator.CreateInstance(proxy.Class)!;
        proxy.Class.GetField("Forward")!.SetValue(instance, forward);
        return instance;
    }

    private static Type Returns(Overload signature) => ((MethodInfo)signature.Method).ReturnType;

    private static object? Default(Type type) => type.IsValueType && type != typeof(void) ? Activator.CreateInstance(type) : null;

    /// <summary>Never throws: if the script fails, the program gets default values.</summary>
    private object? Run(Overload signature, Func<JsValue> function, JsValue self, object?[] args)
    {
        var result = Default(Returns(signature));
        foreach (var output in signature.Outputs) args[output.Position] ??= Default(Overload.TypeOf(output));
        binder.Script.RunCallback(() =>
        {
            var given = signature.Inputs.Select(input => binder.Values.ToScript(args[input.Position])).ToArray();
            var returned = binder.Engine.Call(function(), self, given);
            if (signature.Outputs.Length > 0)
            {
                var all = returned as JsArray ?? throw new Misuse($"{signature.Key} must return its result and its outputs in an array.");
                var at = 1;
                foreach (var output in signature.Outputs) args[output.Position] = binder.Values.ToClr(all[at++], Overload.TypeOf(output));
                returned = all[0];
            }
            if (Returns(signature) != typeof(void)) result = binder.Values.ToClr(returned, Returns(signature));
        });
        return result;
    }

    private static (Type, Overload[]) Emit(Type type)
    {
        var module = AssemblyBuilder.DefineDynamicAssembly(new("Plumbline.Proxy"), AssemblyBuilderAccess.Run).DefineDynamicModule("Proxy");
        Type[] interfaces = [type, .. type.GetInterfaces()];
        var proxy = module.DefineType("Script" + type.Name, TypeAttributes.Public, typeof(object), interfaces);
        var forward = proxy.DefineField("Forward", typeof(Forward), FieldAttributes.Public);
        var methods = interfaces.SelectMany(one => one.GetMethods()).Select(method => new Overload(method)).ToArray();
        for (var at = 0; at < methods.Length; at++)
        {
            const MethodAttributes Explicit = MethodAttributes.Private | MethodAttributes.Virtual | MethodAttributes.Final | MethodAttributes.NewSlot;
            var types = methods[at].Parameters.Select(one => one.ParameterType).ToArray();
            var method = proxy.DefineMethod(methods[at].Name + at, Explicit, Returns(methods[at]), types);
            EmitBody(method.GetILGenerator(), forward, at, methods[at]);
            proxy.DefineMethodOverride(method, (MethodInfo)methods[at].Method);
        }
        return (proxy.CreateType()!, methods);
    }

    /// <summary>Packs the inputs into an array, calls <c>Forward(index, array)</c>, and copies the outputs back from it.</summary>
    private static void EmitBody(ILGenerator code, FieldInfo forward, int index, Overload signature)
    {
        var args = code.DeclareLocal(typeof(object[]));
        code.Emit(OpCodes.Ldc_I4, signature.Parameters.Length);
        code.Emit(OpCodes.Newarr, typeof(object));
        code.Emit(OpCodes.Stloc, args);
        foreach (var input in signature.Inputs)
        {
            code.Emit(OpCodes.Ldloc, args);
            code.Emit(OpCodes.Ldc_I4, input.Position);
            code.Emit(OpCodes.Ldarg, (short)(input.Position + 1));
            if (input.ParameterType.IsValueType) code.Emit(OpCodes.Box, input.ParameterType);
            code.Emit(OpCodes.Stelem_Ref);
        }
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Ldfld, forward);
        code.Emit(OpCodes.Ldc_I4, index);
        code.Emit(OpCodes.Ldloc, args);
        code.Emit(OpCodes.Callvirt, typeof(Forward).GetMethod("Invoke")!);
        foreach (var output in signature.Outputs)
        {
            code.Emit(OpCodes.Ldarg, (short)(output.Position + 1));
            code.Emit(OpCodes.Ldloc, args);
            code.Emit(OpCodes.Ldc_I4, output.Position);
            code.Emit(OpCodes.Ldelem_Ref);
            code.Emit(OpCodes.Unbox_Any, Overload.TypeOf(output));
            code.Emit(OpCodes.Stobj, Overload.TypeOf(output));
        }
        if (Returns(signature) == typeof(void)) code.Emit(OpCodes.Pop);
        else code.Emit(OpCodes.Unbox_Any, Returns(signature));
        code.Emit(OpCodes.Ret);
    }
}
